"""The text of a Word document, a paragraph a line."""

from collections.abc import Iterator

from annotator.formats import archives
from annotator.formats.content import Content

_CHARACTERS = {"p": "\n", "tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Text that is tracked as removed, a second copy for older programs, and the places of tab stops.
_UNSEEN = ("del", "moveFrom", "Fallback", "pPr")


def paragraphs(data: Content, name: str) -> Iterator[str]:
    from defusedxml.ElementTree import ParseError, iterparse

    pieces = []
    parents = []
    unseen = 0
    with archives.opened(data, name) as archive:
        try:
            with archive.open("word/document.xml") as document:
                for event, element in iterparse(document, ("start", "end")):
                    kind = element.tag.rpartition("}")[2]
                    if kind in _UNSEEN:
                        unseen += 1 if event == "start" else -1
                    if event == "start":
                        parents.append(element)
                        # A text box is a paragraph inside a paragraph.
                        if kind == "txbxContent" and not unseen:
                            pieces.append("\n")
                        continue
                    parents.pop()
                    if parents:
                        # The parser would otherwise keep the whole document.
                        parents[-1].remove(element)
                    if not unseen:
                        pieces.append(element.text if kind == "t" else _CHARACTERS.get(kind))
                        if kind == "p":
                            yield "".join(filter(None, pieces))
                            pieces.clear()
        except (ParseError, LookupError) as error:
            raise archives.damaged(name) from error
