"""The wheel holds all that the site needs, with no checkout beside it."""

import subprocess
import sys
import zipfile

from annotator.paths import FIXTURES
from benchmarks.server import Server
from benchmarks.visitor import Visitor


def test_the_wheel_serves_the_demo(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=FIXTURES.parent, check=True, capture_output=True)
    packages = tmp_path / "packages"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(packages)
    program = [sys.executable, "-c", "from annotator.commands.main import main; main()"]
    server = Server(tmp_path / "home", program=program, env={"PYTHONPATH": str(packages)})
    where = server.command("shell", "-v0", "-c", "from annotator import paths; print(paths.STATIC)")
    assert where.stdout.startswith(str(packages))
    with server:
        lead = Visitor(server.address)
        lead.sign_up(server.first_account_link(), "lead")
        lead.post("/demo/")
        assert "Round 5" in lead.wait("/p/demo/")
        assert "Guide for leads" in lead.get("/help/leads/").text
        assert "--accent" in lead.get("/static/site.css").text
