"""What the README and the docs tell people to type is taken from them, and run."""

import os
import re
import shlex
import subprocess
import sys

import httpx
import pytest

from annotator.paths import DOCS
from benchmarks.server import Server
from benchmarks.services import until
from benchmarks.visitor import Visitor
from taggers import encoder
from tests.taggers import tiny_encoder
from tests.texts import FILIPINO, tagged, untagged

ROOT = DOCS.parent
README = (ROOT / "README.md").read_text("utf-8")
EXAMPLES = {
    path.stem: blocks
    for path in sorted(DOCS.glob("*.md"))
    if (blocks := re.findall("```python\n(.*?)```", path.read_text("utf-8"), re.S))
}


def from_readme(row):
    """`./run` and `py run` both give the script to Python."""
    posix, windows = re.findall(rf"\| {row} \| `\./(.*?)` \| `py (.*?)` \|", README)[0]
    assert posix == windows
    return [sys.executable, *shlex.split(posix)]


def test_the_command_that_runs_opens_the_first_page_in_a_browser(tmp_path):
    opened = tmp_path / "opened"
    browser = tmp_path / "browser.py"
    browser.write_text(f"import sys; open({str(opened)!r}, 'w').write(sys.argv[1])")
    env = Server(tmp_path, env={"BROWSER": f"{sys.executable} {browser} %s"}).env
    command = [*from_readme("Set up and open the site"), "--port", "0"]
    with subprocess.Popen(command, cwd=ROOT, env=env) as site:
        try:
            link = until(lambda: opened.exists() and opened.read_text())
            assert 'name="password2"' in httpx.get(link, trust_env=False).text
        finally:
            site.kill()


def test_the_command_that_tests_runs_tests():
    command = [*from_readme("Set up and run the tests"), "taggers/simulation.py"]
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
    assert " passed" in subprocess.check_output(command, cwd=ROOT, env=env, text=True)


def test_the_readme_links_to_every_page_and_to_nothing_else_that_is_missing():
    linked = {ROOT / link for link in re.findall(r"\]\(([^)#:]+)", README)}
    assert [path for path in linked if not path.exists()] == []
    assert set(DOCS.iterdir()) - linked == set()


@pytest.mark.parametrize("page", EXAMPLES)
def test_a_pages_python_examples_run_one_after_another(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(encoder, "DEFAULT_ENCODER", str(tiny_encoder.build(tmp_path / "tiny")))
    names = {}
    for example in EXAMPLES[page]:
        exec(example, names)
    assert {"tagger", "segmenter", "sentences"} & names.keys()


def test_the_api_examples_run(tmp_path, program):
    program("curl")
    lines = re.findall("^    (api.*)", (DOCS / "api.md").read_text("utf-8"), re.M)
    with Server(tmp_path) as server:
        (tmp_path / "gold.txt").write_text(tagged(FILIPINO[:100]), "utf-8")
        (tmp_path / "text.txt").write_text(untagged(FILIPINO[100:]), "utf-8")
        lead = Visitor(server.address)
        lead.sign_up(server.first_account_link(), "lead")
        env = {**os.environ, "TOKEN": lead.make_token(), "no_proxy": "*"}
        function = lines[0].replace("http://127.0.0.1:8000", server.address)
        for line in lines[1:]:
            script = [program("bash"), "-c", f"{function}; {line}"]
            subprocess.run(script, cwd=tmp_path, env=env, check=True)
            lead.wait("/p/news/")
    assert (tmp_path / "news.conllu").read_text("utf-8").count("# sent_id") == 100
