import shutil
import subprocess
import sys

import pytest

from annotator.commands.main import dispatch
from annotator.errors import Refusal
from tests.taggers import tiny_encoder
from tests.taggers.toy_language import as_vertical, sentences

NEW = sentences(5, seed=1)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TAGLOOP_HOME", str(tmp_path / "home"))
    (tmp_path / "gold").write_text(as_vertical(sentences(60)), "utf-8")
    (tmp_path / "words").write_text("\n\n".join("\n".join(s.forms) for s in NEW), "utf-8")
    dispatch(["train", "gold", "-o", "model"])
    return tmp_path


def test_one_word_a_line_comes_back_as_vertical_without_heavy_imports(folder):
    script = (
        "import sys; from annotator.commands.main import main; main();"
        "print({'django', 'scipy', 'ctranslate2'} & set(sys.modules), file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, "tag", folder / "model", "-"],
        input=(folder / "words").read_bytes(),
        capture_output=True,
        check=True,
        cwd=__file__.rpartition("tests")[0],
    )
    assert (done.stdout.decode(), done.stderr.strip()) == (as_vertical(NEW), b"set()")


def test_probabilities_are_a_third_column(folder, capsys):
    dispatch(["tag", "model", "words", "--probabilities"])
    rows = [line.split("\t") for line in capsys.readouterr().out.splitlines() if line]
    assert [row[1] for row in rows] == [tag for sentence in NEW for tag in sentence.tags]
    assert all(0.5 < float(share) <= 1 for _, _, share in rows)


def test_running_text_is_cut_first(folder, capsys):
    (folder / "raw").write_text("Le sal kokez un mimon.", "utf-8")
    dispatch(["tag", "model", "raw", "--raw"])
    expected = "Le\tDET\nsal\tNOUN\nkokez\tVERB\nun\tDET\nmimon\tNOUN\n.\t.\n\n"
    assert capsys.readouterr().out == expected


def test_a_model_finds_its_encoder_again(folder, capsys):
    tiny_encoder.build(folder / "tiny")
    (folder / "gold").write_text(as_vertical(sentences(20)), "utf-8")
    dispatch(["train", "gold", "-o", "model", "--encoder", "tiny"])
    shutil.rmtree(folder / "tiny")
    capsys.readouterr()
    dispatch(["tag", "model", "words"])
    assert capsys.readouterr().out == as_vertical(NEW)


def test_a_file_that_is_no_model_is_named(folder):
    with pytest.raises(Refusal, match="gold: This is not a Tagloop model"):
        dispatch(["tag", "gold", "words"])
