"""Turning a file's bytes into text."""

import codecs
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from annotator.formats.content import Content, blocks
from annotator.formats.errors import FormatError, gettext_noop

_BYTE_ORDER_MARK = re.compile(rb"\xff\xfe|\xfe\xff|\xef\xbb\xbf")
_NOT_ASCII = re.compile(rb"[\x80-\xff]+")
_SAMPLE_RUNS = 5_000


def encoding_of(content: Content, code_page: str) -> str:
    """UTF-8, UTF-16 or the code page, if there is one."""
    from charset_normalizer import from_bytes

    mark = _BYTE_ORDER_MARK.match(next(blocks(content), b""))
    encodings = ["utf_8", "utf_16"] if mark else ["utf_8", *filter(None, [code_page])]
    matches = from_bytes(
        mark[0] if mark else _sample(content),
        cp_isolation=encodings,
        threshold=math.inf,
        preemptive_behaviour=False,
    )
    # The first that fits, not the library's best: it can rank a code page above valid UTF-8.
    return min((match.encoding for match in matches), key=encodings.index, default="utf_8")


def _sample(content: Content) -> bytes:
    """The commonest run of bytes beyond ASCII.

    Any bytes fit a code page. So with more to go by, one damaged byte would garble all of a file.
    """
    runs = (_NOT_ASCII.findall(block) for block in blocks(content) if not block.isascii())
    counts = Counter(islice(chain.from_iterable(runs), _SAMPLE_RUNS))
    return max(counts, key=lambda run: (counts[run], len(run)), default=b"")


def decoded(content: Content, encoding: str, name: str) -> Iterator[str]:
    """In pieces, with LF at the ends of its lines."""
    codec = codecs.getincrementaldecoder("utf_8_sig" if encoding == "utf_8" else encoding)
    decoder = io.IncrementalNewlineDecoder(codec(), translate=True)
    line = 1
    for block in chain(blocks(content), [b""]):
        try:
            piece = decoder.decode(block, final=not block)
        except UnicodeDecodeError as error:
            before = error.object[: error.start].decode(error.encoding)
            raise _not_text(name, line + len(re.findall("\r\n?|\n", before))) from error
        if "\0" in piece:
            raise _not_text(name, line + piece.count("\n", 0, piece.index("\0")))
        line += piece.count("\n")
        yield piece


def _not_text(name: str, line: int) -> FormatError:
    return FormatError(
        gettext_noop("This is not text in UTF-8, UTF-16 or the language's code page."),
        gettext_noop("Save it as UTF-8 text, .docx or .xlsx. If it is, this line is damaged."),
        name,
        line,
    )
