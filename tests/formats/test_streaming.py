"""Files are read a block at a time, which must change nothing but the memory that it takes."""

import io
import os
import threading
import tracemalloc

import pytest

from annotator.formats import content, tables
from annotator.formats.errors import FormatError
from annotator.formats.reading import read_bytes, read_file
from annotator.languages.profiles import language_for
from tests.formats.test_contract import BOTH_WAYS, SAVED, read, written
from tests.formats.test_reading import zipped

PAIRS = [[("او", "NN"), ("رفت", "VB"), (".", "$,")], [("کتاب", "NN"), ("است", "VB")]]
PERSIAN, FILIPINO = language_for("fa"), language_for("fil")


@pytest.mark.parametrize("format", sorted(set(BOTH_WAYS) - {"xlsx"}))
@pytest.mark.parametrize("saved", ["bom", "utf-16", "code page", "crlf", "cr"])
def test_a_block_may_end_anywhere(monkeypatch, format, saved):
    monkeypatch.setattr(content, "BLOCK_BYTES", 13)
    text = written(PAIRS * 7, format).decode("utf-8-sig").replace("\r\n", "\n")
    assert read(SAVED[saved](text), language=PERSIAN) == PAIRS * 7


def test_a_quoted_cell_may_go_on_in_the_next_block(monkeypatch):
    monkeypatch.setattr(content, "BLOCK_BYTES", 7)
    data = b'word\ttag\tnote\n"Oo"\tRB\t"one line\nand another"\n'
    assert read(data) == [[("Oo", "RB")]]


def large_file(format, copies):
    pairs = [[(f"{form}{'x' * 200}", tag) for form, tag in PAIRS[0]]] * copies
    if format == "zip":
        return zipped({"corpus": written(pairs, "vertical")})
    if format == "docx":
        lines = written(pairs, "inline").decode().splitlines()
        body = "".join(f"<p><r><t>{line}</t></r></p>" for line in lines)
        return zipped({"word/document.xml": f"<document>{body}</document>"})
    return written(pairs, format)


@pytest.mark.parametrize("format", [*BOTH_WAYS, "text", "zip", "docx"])
def test_memory_does_not_grow_with_the_file(monkeypatch, format):
    monkeypatch.setattr(tables, "_SAMPLE_ROWS", 100)
    monkeypatch.setattr("annotator.formats.conllu_reading._SAMPLE_ROWS", 100)

    def peak(copies):
        file = io.BytesIO(large_file(format, copies))
        tracemalloc.start()
        try:
            assert sum(1 for _ in read_bytes(file, "corpus", tagged=None)) == copies
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(200)
    assert peak(1600) < 1.3 * peak(400)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such pipes")
def test_a_pipe_can_be_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[b"Oo\tRB\n"], daemon=True).start()
    assert [sentence.text for sentence in read_file(pipe, tagged=True)] == ["Oo"]


@pytest.mark.parametrize(
    ("language", "data", "line"),
    [
        (PERSIAN, "او/NN\nرفت/VB\nکتاب/NN\n".encode()[1:], 1),
        (PERSIAN, "او/NN\nرفت/VB\nکتاب/NN\nاست".encode()[:-1], 4),
        (PERSIAN, "او/NN\nرفت/VB\n".encode("utf-16")[:-1], 2),
        (FILIPINO, "niño/NN\r\n".encode() + "café/NN\r\n".encode("cp1252"), 2),
        (FILIPINO, b"caf\xe9/NN\n" + b"ako/NN\n" * 20_000 + "niño/NN\n".encode(), 1),
        (FILIPINO, "niño/NN\n".encode() * 20_000 + b"caf\xe9/NN\n", 20_001),
    ],
    ids=range(6),
)
def test_damage_is_refused_with_its_line_and_not_read_in_a_code_page(language, data, line):
    with pytest.raises(FormatError, match=f"line {line}: This is not text in UTF-8"):
        read(data, language=language)


def test_a_code_page_is_found_however_late_it_shows():
    data = ("ako/NN\n" * 20_000 + "niño/NN\n").encode("cp1252")
    assert read(data, language=FILIPINO)[-1] == [("niño", "NN")]
