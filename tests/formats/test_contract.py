"""What holds for every format, on generated text in all four scripts."""

import contextlib
import io
import zipfile

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from annotator.formats.errors import FormatError, UnwritableWord
from annotator.formats.reading import READERS, read_bytes, recognise
from annotator.formats.records import Universal
from annotator.formats.sentences import spaced_sentence
from annotator.formats.tagset_files import read_tagset, write_tagset
from annotator.formats.tagsets import builtin_tagsets
from annotator.formats.treetagger import read_lexicon
from annotator.formats.writing import WRITERS, write
from annotator.languages.profiles import language_for

ZWJ, ZWNJ = "\N{ZERO WIDTH JOINER}", "\N{ZERO WIDTH NON-JOINER}"
SYLLABLES = {
    "km": ["ខ្ញុំ", "ទៅ", "ផ្សា", "រ", "ក", "ស្រី", "១"],
    "si": [f"ශ්{ZWJ}රී", "ලං", "කා", "ව", "පො", "ත"],
    "fa": [f"می{ZWNJ}رو", "کتا", "ب", "ها", "ي", "۲"],
    "fil": ["mag-", "a", "ral", "Ni", "ño", "'y", "😊"],
}
AWKWARD = ["007", "=", "-ng", "NA", '"', "'", "'=", ",", ";", "/", "_", "|", "#", "1/2", ".", "a_b"]
TAGS = ["NN", "VB", "P+D", "PRP$", "VB_JJ", "A/B", "$,"]
TAGSET = dict.fromkeys(TAGS, Universal())
BOTH_WAYS = sorted(READERS.keys() & WRITERS.keys() - {"text"})


def corpus(forms, tags=TAGS):
    words = st.tuples(forms, st.sampled_from(tags))
    return st.lists(st.lists(words, min_size=1, max_size=6), min_size=1, max_size=4)


def forms_in(code):
    return st.lists(st.sampled_from(SYLLABLES[code]), min_size=1, max_size=3).map("".join)


def written(pairs, format, **options):
    sentences = [spaced_sentence([(*pair, "", 0) for pair in words]) for words in pairs]
    return b"".join(write(sentences, format, tags=TAGSET, **options))


def read(data, name="corpus", **options):
    sentences = list(read_bytes(data, name, **{"tagged": True, "known_tags": TAGS} | options))
    for sentence in sentences:
        assert all(sentence.text[word.start : word.end] == word.form for word in sentence.words)
    return [[(word.form, word.tag) for word in sentence.words] for sentence in sentences]


@pytest.mark.parametrize("format", BOTH_WAYS)
@pytest.mark.parametrize("code", SYLLABLES)
@settings(max_examples=20)
@given(data=st.data())
def test_every_format_gives_back_its_words_and_tags(format, code, data):
    pairs = data.draw(corpus(forms_in(code) | st.sampled_from(AWKWARD)))
    assert read(written(pairs, format), format=format, language=language_for(code)) == pairs


@pytest.mark.parametrize("format", BOTH_WAYS)
@settings(max_examples=25)
@given(pairs=st.sampled_from(sorted(SYLLABLES)).flatmap(lambda code: corpus(forms_in(code))))
def test_every_format_is_recognised_without_its_name(format, pairs):
    assert recognise(written(pairs, format), "corpus", tagged=True, known_tags=TAGS) == format


@pytest.mark.parametrize("format", BOTH_WAYS)
@settings(max_examples=60)
@given(
    pairs=corpus(st.text("a N/_|\"',;<>#=\\\t\n\r\x0b\N{LINE SEPARATOR}", min_size=1, max_size=4))
)
def test_any_word_comes_back_or_is_refused(format, pairs):
    notices = []
    with contextlib.suppress(UnwritableWord):
        data = written(pairs, format, notify=notices.append)
        if not any("normalised" in notice for notice in notices):
            assert read(data, format=format) == pairs


@pytest.mark.parametrize("format", sorted(set(BOTH_WAYS) - {"inline"}))
def test_untagged_words_come_back_untagged(format):
    pairs = [[("ako", "NN"), ("100 000", None), ("ay", None)], [("oo", "VB")]]
    assert read(written(pairs, format), tagged=None, format=format) == pairs


@pytest.mark.parametrize("format", BOTH_WAYS)
def test_tags_are_dropped_from_text_to_be_tagged(format):
    data = written([[("ako", "NN"), ("ay", "VB")]], format)
    assert read(data, tagged=False) == [[("ako", None), ("ay", None)]]


@pytest.mark.parametrize("format", sorted(set(WRITERS) - {"jsonl", "text"}))
def test_an_unwritable_word_is_named_with_its_sentence(format):
    with pytest.raises(UnwritableWord, match=r"Sentence 2: “a\\nb” cannot be written as"):
        written([[("ako", "NN")], [("a\nb", "NN")]], format)


SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "code page": lambda text: text.encode("cp1256"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "empty lines": lambda text: f"\n\n{text}\n\n".encode(),
    "no last line break": lambda text: text.rstrip().encode(),
    "stray spaces": lambda text: text.replace("\n", " \n ").encode(),
}


@pytest.mark.parametrize("format", sorted(set(BOTH_WAYS) - {"xlsx"}))
@pytest.mark.parametrize("saved", SAVED)
def test_a_file_as_people_save_it_reads_as_a_clean_one(format, saved):
    pairs = [[("او", "NN"), ("رفت", "VB"), (".", "$,")], [("کتاب", "NN"), ("است", "VB")]]
    text = written(pairs, format).decode("utf-8-sig").replace("\r\n", "\n")
    assert read(SAVED[saved](text), language=language_for("fa")) == pairs


@pytest.mark.parametrize("format", [None, *READERS])
@pytest.mark.parametrize("data", [b"", b" \n\n", b"\xef\xbb\xbf"])
def test_an_empty_file_is_an_error(format, data):
    with pytest.raises(FormatError, match=r"^corpus: The file has no words"):
        read(data, format=format)


PAIRS = [[("ako", "NN"), ("ទៅ", "VB"), (".", "$,")], [("1/2", "A/B"), ("رفت", "VB")]]
SEEDS = [
    *(written(PAIRS, format) for format in sorted(set(WRITERS) - {"xlsx"})),
    b"# text = dalla\n1-2\tdalla" + b"\t_" * 8 + b"\n1\tda\t_\tADP\t_\t_\t2\tcase\t_\t_\n"
    b"2\tla\t_\tDET\t_\t_\t0\troot\t_\t_\n2.1\tx" + b"\t_" * 8 + b"\n\n",
    b"#FORMAT=WebAnno TSV 3.3\n#T_SP=a.POS|PosValue\n\n"
    b"#Text=a b\n1-1\t0-1\ta\tN[1]\n1-2\t2-3\tb\t_\n",
    b'<text id="a">\n<s>\nako\tNN\tako\n</s>\n</text>\n',
    b'{"text": "ab", "words": ["x", "b"], "tags": ["N", null], "spans": [null, [1, 2]]}\n',
    b"code,parent,level,factors\nN,,1,\nNN,N,2,Case=Dat\n",
    write_tagset(builtin_tagsets()["universal"], "json")[:420] + b'"}]}',
]
DAMAGE = [
    b"",
    *(bytes([byte]) for byte in b'\t\n "\\,;/_-.019[]{}<>#=|\0\xff'),
    b"\\ud800",
    b"null",
]
EDITS = st.lists(
    st.tuples(st.integers(0, 999), st.integers(0, 6), st.sampled_from(DAMAGE)), max_size=4
)


def damaged(data, edits):
    for position, length, insertion in edits:
        at = position * len(data) // 1000
        data = data[:at] + insertion + data[at + length :]
    return data


@settings(max_examples=500)
@given(
    st.sampled_from(SEEDS),
    EDITS,
    st.none() | st.sampled_from(list(READERS)),
    st.sampled_from([True, False, None]),
)
def test_a_damaged_file_is_read_or_clearly_refused(seed, edits, format, tagged):
    data = damaged(seed, edits)
    for parse in (read_tagset, read_lexicon):
        with contextlib.suppress(FormatError):
            assert parse(data, "damaged")
    refusal = None
    try:
        sentences = list(read_bytes(data, "damaged", tagged=tagged, format=format))
    except FormatError as error:
        refusal = str(error)
    if refusal:
        assert refusal.startswith("damaged")
        return
    for sentence in sentences:
        assert sentence.words
        for word in sentence.words:
            assert word.form
            assert word.start is None or sentence.text[word.start : word.end] == word.form
    for target in set(WRITERS) - {"xlsx"}:
        with contextlib.suppress(UnwritableWord):
            assert b"".join(write(sentences, target))


MARKS = [b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", b"PK\x03\x04", b"%PDF-", b"\0\xd8", b"a b\n"]


@settings(max_examples=400)
@given(
    st.lists(st.binary(max_size=8) | st.sampled_from(MARKS + DAMAGE), max_size=12).map(b"".join),
    st.sampled_from(["any", "any.csv"]),
    st.none() | st.sampled_from(list(READERS)),
    st.sampled_from([True, False, None]),
    st.none() | st.sampled_from(["fil", "km", "fa", "ja"]).map(language_for),
)
@example(b"a\xff\xfe", "any", None, None, None)
def test_any_bytes_give_sentences_or_a_format_error(data, name, format, tagged, language):
    with contextlib.suppress(FormatError):
        sentences = list(read_bytes(data, name, tagged=tagged, format=format, language=language))
        assert sentences
        assert all(sentence.words for sentence in sentences)


@pytest.mark.parametrize("format", [None, *READERS])
def test_a_pdf_is_named(format):
    with pytest.raises(FormatError, match=r"^corpus: Tagloop cannot read a PDF\. .* paste"):
        read(b"%PDF-1.7\n%\xe2\xe3\n", format=format)


@settings(max_examples=60)
@given(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", None]), EDITS)
def test_a_damaged_workbook_is_read_or_clearly_refused(part, edits):
    data = written(PAIRS, "xlsx")
    if part:
        file = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
            for name in old.namelist():
                new.writestr(name, damaged(old.read(name), edits if name == part else []))
    with contextlib.suppress(FormatError):
        assert read(file.getvalue() if part else damaged(data, edits))


def test_the_published_corpora_read_as_they_are(corpora):
    def words(*paths):
        files = ((corpora / path).read_bytes() for path in paths)
        sentences = (one for data in files for one in read_bytes(data, "corpus", tagged=True))
        return [word[:2] for sentence in sentences for word in sentence.words]

    assert words("published/km_khpos-opentest.txt") == words("clean/km_khpos_opentest.tsv")
    assert words("published/si_moratuwa.txt") == words("clean/si_moratuwa.tsv")
    persian = words("published/fa_perdt-ud-dev.conllu", "published/fa_perdt-ud-test.conllu")
    assert persian == words("clean/fa_perdt.tsv")
