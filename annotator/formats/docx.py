"""The text of a Word document, a paragraph a line."""

from collections.abc import Iterator

from annotator.formats.archives import WORD_BODY, names_in
from annotator.formats.content import Content
from annotator.formats.office_xml import events

_CHARACTERS = {"p": "\n", "tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Text that is tracked as removed, a second copy for older programs, and the places of tab stops.
_UNSEEN = ("del", "moveFrom", "Fallback", "pPr")


def pieces(data: Content, name: str) -> Iterator[str]:
    body = min(filter(WORD_BODY.fullmatch, names_in(data, name)), default="")
    unseen = 0
    for element, value in events(data, name, body):
        if element in _UNSEEN:
            unseen += -1 if isinstance(value, str) else 1
        elif unseen:
            continue
        elif isinstance(value, str):
            if piece := value if element == "t" else _CHARACTERS.get(element):
                yield piece
        elif element == "txbxContent":
            # A text box is a paragraph inside a paragraph.
            yield "\n"
