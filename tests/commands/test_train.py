import pytest

from annotator.commands.main import dispatch
from annotator.errors import Refusal
from taggers.modelfile import load_model
from tests.taggers.toy_language import accuracy, as_vertical, sentences


@pytest.fixture
def gold(tmp_path):
    path = tmp_path / "gold.tsv"
    path.write_text(as_vertical(sentences(60)), "utf-8")
    return path


def test_it_learns_from_several_files_of_any_format(gold, tmp_path, capsys):
    (tmp_path / "more.txt").write_text("wow/INTJ ./.\n", "utf-8")
    model = tmp_path / "model"
    dispatch(["train", str(gold), str(tmp_path / "more.txt"), "-o", str(model), "--language", "tl"])
    with model.open("rb") as file:
        tagger = load_model(file)
    assert accuracy(tagger, sentences(20, seed=1)) > 0.98
    assert (tagger.knows("wow"), tagger.language) == (True, "tl")
    assert capsys.readouterr().out == ""


def test_a_bad_file_leaves_the_old_model(tmp_path):
    (tmp_path / "bad.tsv").write_text("a\tX\nb\nc\tY\n", "utf-8")
    (tmp_path / "model").write_text("old")
    with pytest.raises(Refusal, match=r"bad\.tsv, line 2"):
        dispatch(["train", str(tmp_path / "bad.tsv"), "-o", str(tmp_path / "model")])
    assert (tmp_path / "model").read_text() == "old"


@pytest.mark.parametrize(
    ("output", "message"),
    [("gold.tsv", "one of the files"), ("nowhere/model", "folder that exists"), ("", "folder")],
)
def test_a_wrong_output_is_refused_before_training(gold, output, message):
    before = gold.read_bytes()
    with pytest.raises(Refusal, match=message):
        dispatch(["train", str(gold), "-o", str(gold.parent / output)])
    assert gold.read_bytes() == before


def test_a_lexicon_is_not_overwritten_by_the_model(gold, tmp_path):
    (lexicon := tmp_path / "lexicon.txt").write_text("wow\tINTJ\n")
    with pytest.raises(Refusal, match="one of the files"):
        dispatch(["train", str(gold), "--lexicon", str(lexicon), "-o", str(lexicon)])
    assert lexicon.read_text() == "wow\tINTJ\n"


def test_a_mistyped_lexicon_shows_before_the_encoder_is_prepared(gold, tmp_path):
    options = ["--encoder", str(tmp_path), "--lexicon", str(tmp_path / "mistyped")]
    with pytest.raises(FileNotFoundError, match="mistyped"):
        dispatch(["train", str(gold), "-o", str(tmp_path / "model"), *options])
