import subprocess

import httpx
import pytest

from annotator import environment
from annotator.errors import Refusal
from benchmarks.server import Server
from benchmarks.services import free_port, is_listening, until

ADDRESS = "https://tagloop.example.org"


def test_behind_https_the_site_is_strict_and_djangos_check_is_clean(tmp_path):
    site, port = Server(tmp_path, env={"TAGLOOP_ADDRESS": ADDRESS}), free_port()
    site.command("check", "--deploy", "--fail-level", "WARNING")
    serve = [*site.program, "serve", "--no-browser", "--port", str(port)]
    with (
        subprocess.Popen(serve, env=site.env, stdout=subprocess.PIPE, text=True) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as http,
    ):
        try:
            until(lambda: is_listening(port))
            assert ADDRESS in process.stdout.readline()
            link = process.stdout.readline().split(ADDRESS)[1].strip()
            assert http.get("/health/").status_code == 200
            assert http.get("/").headers["Location"] == f"{ADDRESS}/"
            proxied = {"Host": "tagloop.example.org", "X-Forwarded-Proto": "https"}
            headers = http.get(link, headers=proxied).headers
            assert "Secure" in headers["Set-Cookie"]
            assert "max-age" in headers["Strict-Transport-Security"]
            assert "unsafe" not in headers["Content-Security-Policy"]
            assert http.get(link, headers={**proxied, "Host": "other.example"}).status_code == 400
        finally:
            process.kill()


def test_the_wsgi_module_sets_up_a_new_site_without_celery(tmp_path):
    script = "import sys, annotator.wsgi, annotator.urls; assert 'celery' not in sys.modules"
    assert "/start/" in Server(tmp_path).command("shell", "-v0", "-c", script).stderr


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("DATABASE_URL", "mysql://name:secret@host/database", environment.database_address),
        ("TAGLOOP_ADDRESS", "tagloop.example.org", environment.site_address),
        ("TAGLOOP_ADDRESS", "https://example.org/tagloop", environment.site_address),
        ("TAGLOOP_SECRET_KEY", "secret", environment.secret_key),
        ("TAGLOOP_STORAGE", "files", environment.storage),
        ("TAGLOOP_STORAGE", "s3://name:secret@bucket", environment.storage),
    ],
)
def test_a_malformed_setting_is_named_and_not_quoted(monkeypatch, name, value, read):
    monkeypatch.setenv(name, value)
    with pytest.raises(Refusal, match=name) as refusal:
        read()
    assert "secret" not in str(refusal.value)
