"""The formats of lines, and what surrounds every reader: zips, Word files and limits."""

import io
import zipfile

import pytest

from annotator.formats import limits
from annotator.formats.errors import FormatError
from annotator.formats.reading import read_bytes, recognise
from annotator.formats.treetagger import read_lexicon, read_open_classes
from annotator.formats.writing import write
from annotator.languages.profiles import language_for

ZWSP, NBSP = "\N{ZERO WIDTH SPACE}", "\N{NO-BREAK SPACE}"


def read(data, tagged=None, **options):
    data = data.encode() if isinstance(data, str) else data
    return list(read_bytes(data, "file", tagged=tagged, **options))


def shown(data, **options):
    return [
        " ¦ ".join(f"{word.form} {word.tag}" if word.tag else word.form for word in sentence.words)
        for sentence in read(data, **options)
    ]


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "Kumain\tVB\nako\tPR\n\nOo\tRB\n",
        "Kumain VB\nako  PR\n\n\nOo RB\t\t\n",
        "Kumain\tVB\nako PR\n\nOo\t\tRB\n",
        "Kumain\tVB\tkain\nako\tPR\tako\n\t\t\nOo\tRB\too\n",
        "<s>\nKumain\tVB\nako\tPR\n</s>\n<s>\nOo\tRB\n</s>\n",
        "Kumain/VB ako/PR\nOo/RB\n",
        f"Kumain/VB{NBSP}ako/PR\nOo/RB\n",
        "Kumain|VB  ako|PR\n\nOo|RB\n",
        "Kumain_VB\tako_PR\nOo_RB\n",
        '{"tokens": ["Kumain", "ako"], "pos": ["VB", "PR"]}\n{"words": ["Oo"], "tags": ["RB"]}',
        '[\n {"words": ["Kumain", "ako"], "tags": ["VB", "PR"]},\n{"words":["Oo"],"tags":["RB"]}]',
    ],
)
def test_the_ways_to_write_one_corpus(text):
    assert shown(text, tagged=True) == ["Kumain VB ¦ ako PR", "Oo RB"]


def test_markup_and_lemmas_come_back():
    text = '<text id="a">\n<s id="a1">\nSi\tDT\tsi\n<name>\nAna\tNP\t-\n</name>\n</s>\n</text>\n'
    [sentence] = read(text)
    assert (sentence.label, sentence.text) == ("a1", "Si Ana")
    assert b"".join(write([sentence], "vertical")).decode() == text
    assert b"1\tSi\tsi\t" in b"".join(write([sentence], "conllu"))


def test_nothing_is_kept_when_there_is_nothing_more():
    [sentence] = read("ako\tPR\n")
    assert (sentence.extra, sentence.words[0].extra, sentence.words[0].line) == ("", "", 1)


def test_without_breaks_sentences_end_at_full_stops_but_not_at_other_dots():
    text = "රු ABB\n. PUNC\n5 NUM\n. FS\n) PUNC\nමම PRP\n. FS\nපොත NNC\n"
    assert shown(text) == ["රු ABB ¦ . PUNC ¦ 5 NUM ¦ . FS ¦ ) PUNC", "මම PRP ¦ . FS", "පොත NNC"]


def test_a_long_file_without_breaks_is_cut_all_through():
    assert len(read("a\tN\nb\tV\n.\tFS\n" * 5_000 + "\n")) == 5_000


def test_a_stretch_of_abbreviations_does_not_change_what_ends_a_sentence():
    text = "a\tN\n.\tFS\n" * 300 + "\n" + "b\tAB\n.\tPUNC\n" * 3 + ".\tFS\n"
    assert len(read(text)) == 301


def test_known_tags_settle_where_a_word_ends():
    assert shown("oo/A/B km/h/NN //SYM") == ["oo/A B ¦ km/h NN ¦ / SYM"]
    assert shown("oo/A/B km/h/NN", known_tags={"A/B", "NN"}) == ["oo A/B ¦ km/h NN"]


def test_underscores_in_tags_are_told_from_those_in_words():
    text = "کتاب_N_SING Windows_XP_NN a_NN ក្រៅ_ពី_IN"
    assert shown(text) == ["کتاب N_SING ¦ Windows_XP NN ¦ a NN ¦ ក្រៅ_ពី IN"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tN\nb\nc\tN\n", "file, line 2: “b” has no tag"),
        ("a/N b/N\nc/N d\n", "file, line 2: “d” is not a word and a tag joined by /"),
        ("a N\nb N\nNew York N\n", "file, line 3: “New York N” has too many spaces"),
        ("Kumain ako ng isda.\n", "file: The file has no tags"),
        ("ako\nay\n", "file: The file has no tags"),
        ('{"words": ["a"], "tags": [3]}', "file, line 1: “tags” is not a list"),
        ('{"words": ["\\ud800"]}', "file, line 1: An escape"),
        ("niño/NN".encode("cp1252"), "file, line 1: This is not text in UTF-8"),
        (b"PK\x03\x04 cut short", "file: The file is damaged"),
    ],
)
def test_bad_gold_is_refused_with_its_cause(text, message):
    with pytest.raises(FormatError, match=message):
        read(text, tagged=True)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("ako\nay\n\noo\n", ["ako ¦ ay", "oo"]),
        ("ខ្ញុំ\nទៅ\nផ្សារ\n។\n\n", ["ខ្ញុំ ¦ ទៅ ¦ ផ្សារ ¦ ។"]),
        ("Kumain ako. Umalis siya.", ["Kumain ¦ ako ¦ .", "Umalis ¦ siya ¦ ."]),
        ("Oo , (a) 1 . 5 .\nHindi .", ["Oo ¦ , ¦ (a) ¦ 1 ¦ . ¦ 5 ¦ .", "Hindi ¦ ."]),
        ("លោក~ស្រី ទៅ ក្រៅ_ពី ។ ល្អ\n២ . ១", ["លោក~ស្រី ¦ ទៅ ¦ ក្រៅ_ពី ¦ ។ ¦ ល្អ", "២ ¦ . ¦ ១"]),
        ("ខ្ញុំទៅផ្សារ។\nគាត់ទៅផ្សារ។", ["ខ្ញុំ ¦ ទៅ ¦ ផ្សារ ¦ ។", "គាត់ ¦ ទៅ ¦ ផ្សារ ¦ ។"]),
        (f"ខ្ញុំ{ZWSP}ទៅ{ZWSP}{ZWSP}ផ្សារ", ["ខ្ញុំ ¦ ទៅ ¦ ផ្សារ"]),
        ("គ.ជ.ប.\nទៅ៖\n\nទៅ\nផ្សារ\n\n", ["គ.ជ.ប. ¦ ទៅ៖", "ទៅ ¦ ផ្សារ"]),
        ("ach 's e a' bhùth\ntha e", ["ach ¦ 's ¦ e ¦ a' ¦ bhùth", "tha ¦ e"]),
        ("1\tKumain ako ng isda kahapon.", ["1 ¦ Kumain ¦ ako ¦ ng ¦ isda ¦ kahapon ¦ ."]),
        ("Oo, ako.\nHindi, siya.", ["Oo ¦ , ¦ ako ¦ .", "Hindi ¦ , ¦ siya ¦ ."]),
    ],
)
def test_text_to_be_tagged(text, sentences):
    assert shown(text, tagged=False) == sentences


def test_only_a_dictionarys_cuts_are_marked_as_the_machines():
    assert [read(text)[0].machine_cut for text in ("ខ្ញុំទៅផ្សារ", "ខ្ញុំ ទៅ ផ្សារ", "Oo, ako.")] == [
        True,
        False,
        False,
    ]


def test_either_reading_of_text_can_be_forced():
    assert shown("ខ្ញុំទៅផ្សារ។", cut="spaces") == ["ខ្ញុំទៅផ្សារ។"]
    assert shown("(a) , b .", cut="raw") == ["( ¦ a ¦ ) ¦ , ¦ b ¦ ."]


def test_lines_wrapped_at_a_margin_are_one_sentence():
    first = "Pumunta kami sa palengke kahapon ng umaga upang bumili"
    assert [one.text for one in read(f"Pamagat\n{first}\nng isda.")] == [
        "Pamagat",
        f"{first} ng isda.",
    ]


def test_khpos_without_its_tags_keeps_its_words(corpora):
    tagged = read((corpora / "published" / "km_khpos-opentest.txt").read_bytes())
    stripped = read("\n".join(sentence.text for sentence in tagged), language=language_for("km"))
    assert [[word.form for word in one.words] for one in stripped] == [
        [word.form for word in one.words] for one in tagged
    ]


def test_a_legacy_font_is_converted_but_its_tags_are_not():
    assert shown("´eTApSar.".encode("cp1252"), font="limon") == ["ខ្ញុំ ¦ ទៅ ¦ ផ្សារ ¦ ។"]
    assert shown("uu\tPRP\n'\tFS\nfmd;\tNNC\n", font="fm-abhaya") == ["මම PRP ¦ . FS", "පොත NNC"]


def test_webanno_has_escapes_and_counts_in_utf16():
    text = (
        "#FORMAT=WebAnno TSV 3.3\n#T_SP=a.NamedEntity|value\n#T_SP=a.POS|PosValue\n\n\n"
        "#Text=😊 ako\n1-1\t0-2\t😊\t_\t_\t\n1-2\t3-6\tako\tPER[1]\tVB\\_JJ\t\n"
        "1-2.1\t3-4\ta\t_\tX\t\n"
    )
    [sentence] = read(text, tagged=True)
    assert [word[:4] for word in sentence.words] == [("😊", None, 0, 1), ("ako", "VB_JJ", 2, 5)]
    with pytest.raises(FormatError, match="line 8: “ako” has more than one tag"):
        read(text.replace("VB\\_JJ", "VB[2]|JJ[3]"))


@pytest.mark.parametrize("part", ["word/document.xml", "word/document2.xml"])
def test_a_word_document_gives_its_visible_text(part):
    body = (
        "<p><pPr><tabs><tab/></tabs></pPr><r><t>Kum</t></r><r><t>ain </t></r>"
        "<del><r><delText>siya</delText><br/></r></del><ins><r><t>ako.</t></r></ins></p>"
        "<tbl><tr><tc><p><r><t>Oo, ako.</t></r></p></tc></tr></tbl>"
    )
    data = zipped({part: f'<document xmlns="urn:w"><body>{body}</body></document>'})
    assert [sentence.text for sentence in read(data)] == ["Kumain ako.", "Oo, ako."]


@pytest.mark.parametrize(
    "parts", [["mimetype", "content.xml"], ["[Content_Types].xml", "ppt/a.xml"]]
)
def test_the_markup_of_other_office_files_is_not_taken_for_text(parts):
    with pytest.raises(FormatError, match="cannot read this kind of office file"):
        read(zipped(dict.fromkeys(parts, "<p>Oo, ako.</p>")))


def test_a_zip_is_read_member_by_member():
    files = {
        "10.txt": "b/N",
        "2.txt": "a\tN\n",
        "__MACOSX/._2.txt": "\0",
        "in/": "",
        ".DS_Store": "\0",
    }
    assert recognise(zipped(files), "file") == "zip"
    assert shown(zipped(files)) == ["a N", "b N"]
    with pytest.raises(FormatError, match=r"file/3\.txt, line 1: “c”"):
        read(zipped(files | {"3.txt": "c a/N b/N"}))
    with pytest.raises(FormatError, match="a zip inside a zip"):
        read(zipped({"inner.zip": zipped(files)}))


@pytest.mark.parametrize(
    ("limit", "data", "message"),
    [
        ("FILE_BYTES", "a/N " * 9, "larger than"),
        ("UNPACKED_BYTES", zipped({"a": "a/N " * 9}), "unpacks to more than"),
        ("ZIP_MEMBERS", zipped(dict.fromkeys("abcdefghijkl", "a/N")), "unpacks to more than"),
        ("LINE_CHARACTERS", "a/N " * 9, "line 1: .* longer than 10 characters"),
        ("SENTENCE_WORDS", "a/N " * 11, "line 1: This sentence has more than 10 words"),
        ("SENTENCE_WORDS", "a\tN\n" * 11, "line 1: This sentence has more than 10 words"),
        ("WORD_CHARACTERS", "a" * 11 + "/N", "longer than 10 characters"),
        ("TAG_CHARACTERS", "a/" + "N" * 11, "longer than 10 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isupper() else "",
)
def test_limits(monkeypatch, limit, data, message):
    assert read(data)
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(FormatError, match=message):
        read(data)


def test_treetaggers_three_files():
    sentences = read("ang\tDT\tang\nbasa\tVB\tbasa\n\nang\tDT\tang\nbasa\tJJ\t-\n\n")
    with zipfile.ZipFile(io.BytesIO(b"".join(write(sentences, "treetagger")))) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert files == {
        "tagged.txt": b"ang\tDT\nbasa\tVB\nang\tDT\nbasa\tJJ\n",
        "lexicon.txt": b"ang\tDT ang\nbasa\tVB basa\tJJ -\n",
        "open-classes.txt": b"JJ VB\n",
    }
    assert read_open_classes(files["open-classes.txt"], "open") == ["JJ", "VB"]
    assert read_lexicon(files["lexicon.txt"], "lexicon") == [
        ("ang", {"DT": "ang"}),
        ("basa", {"VB": "basa", "JJ": ""}),
    ]


@pytest.mark.parametrize(
    "line", ["basa\tVB\tJJ", "basa VB - JJ -", "basa VB JJ", "basa VB\nbasa JJ"]
)
def test_word_lists_are_lexicons(line):
    assert read_lexicon(f"{line}\n\nSan Juan\n".encode(), "list", known_tags={"VB", "JJ"}) == [
        ("basa", {"VB": "", "JJ": ""}),
        ("San Juan", {}),
    ]
