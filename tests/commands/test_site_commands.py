import zipfile

import pytest

from benchmarks.server import Server
from benchmarks.visitor import Visitor
from tests.texts import KHMER, tagged


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return Server(tmp_path_factory.mktemp("home"))


def test_create_import_and_export(site, tmp_path):
    gold, copy = tmp_path / "gold.txt", tmp_path / "copy.txt"
    gold.write_text(tagged(KHMER), "utf-8")
    site.command("create", "khmer", "--language", "km")
    assert site.command("import", "khmer", gold, "--as", "gold").stdout == ""
    assert site.command("export", "khmer", "--format", "inline").stdout == tagged(KHMER)
    site.command("export", "khmer", "--format", "inline", "-o", copy)
    assert copy.read_bytes() == tagged(KHMER).encode()


def test_a_table_is_previewed_mapped_described_and_released(site, tmp_path):
    table, release = tmp_path / "table.csv", tmp_path / "release.zip"
    table.write_text("برچسب;واژه\nN;کتاب\nAUX;است\nPUNCT;.\nQ;نه\nPUNCT;.\n", "utf-8")
    site.command("create", "persian", "--language", "fa", "--tagset", "universal")
    load = ("import", "persian", table, "--as", "gold", "--columns", "واژه,برچسب")
    shown = site.command(*load, "--preview").stdout
    assert "csv, 2 sentences, 5 words\n\nکتاب/N است/AUX ./PUNCT\n" in shown
    assert "Unknown tag Q: 1 words" in shown
    site.command(*load, "--map", "N", "NOUN", "--untag", "Q", "--set", "genre=news")
    export = ("export", "persian", "--format", "inline", "--where", "genre=news", "-o", release)
    assert "only partly gold" in site.command(*export, "--release", "1", "--licence", "CC0").stderr
    with zipfile.ZipFile(release) as archive:
        assert archive.read("persian.txt").decode() == "کتاب/NOUN است/AUX ./PUNCT\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("export nowhere --format vertical", "There is no project nowhere."),
        ("create a/b --language km", "slug: "),
        ("create fine --language km --tagset penn", "Choose from khmer-pan"),
        ("exprot", "There is no command exprot."),
    ],
)
def test_a_failure_is_a_message_and_an_exit_code(site, arguments, message):
    done = site.command(*arguments.split(), check=False)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr


def test_the_demo_has_real_rounds_and_goes_to_the_first_account(site):
    site.command("demo")
    with site:
        lead = Visitor(site.address)
        lead.sign_up(site.first_account_link(), "lead")
        page = lead.wait("/p/demo/")
        assert "model-labelled" in page
        assert "Round 5" in page
        assert lead.get("/p/demo/rounds/").text.count('<th scope="row">') == 2 * 4
        assert "running already" in site.command("serve", "--port", "0", check=False).stderr
