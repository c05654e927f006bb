"""The XML inside a .docx or .xlsx, as a stream of events: a tree would grow with the file."""

from collections.abc import Iterator
from xml.parsers import expat

from annotator.formats import archives, limits
from annotator.formats.content import BLOCK_BYTES, Content

# An element's name without its prefix, and then its attributes as it opens or its text as it ends.
Event = tuple[str, dict[str, str] | str]


def events(data: Content, name: str, part: str) -> Iterator[Event]:
    found: list[Event] = []
    text: list[str] = []
    # Bytes since an element last ended, all of which the parser may be holding.
    held = 0

    def start(element: str, attributes: dict[str, str]) -> None:
        text.clear()
        found.append((element.rpartition(":")[2], attributes))

    def end(element: str) -> None:
        nonlocal held
        held = 0
        found.append((element.rpartition(":")[2], "".join(text)))
        text.clear()

    def refuse(*_declaration: object) -> None:
        raise ValueError("a DTD")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = text.append
    # The format forbids a DTD, and without one no entity can swell or name another file.
    parser.StartDoctypeDeclHandler = refuse
    with archives.opened(data, name) as archive, archive.open(part) as file:
        while block := file.read(BLOCK_BYTES):
            if (held := held + len(block)) > 4 * limits.LINE_CHARACTERS:
                raise ValueError("an element that never ends")
            parser.Parse(block)
            yield from found
            found.clear()
        parser.Parse(b"", True)
        yield from found
