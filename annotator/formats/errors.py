"""Errors that say where, what, and what to do, in a form that the site can translate."""

from collections.abc import Callable, Iterable

from annotator.errors import Refusal

_LONGEST_QUOTATION = 60
_LONGEST_LIST = 20


def gettext_noop(template: str) -> str:
    """Marks a message for the catalogue, without loading Django."""
    return template


class FormatError(Refusal):
    """A file that cannot be read or written. `cause` and `remedy` are templates for `values`."""

    def __init__(
        self, cause: str, remedy: str = "", /, file: str = "", line: int = 0, **values: object
    ) -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy
        self.file = file
        self.line = line
        self.values = {name: _quotable(value) for name, value in values.items()}

    def describe(self, translate: Callable[[str], str] = str) -> str:
        parts = (translate(part) % self.values for part in (self.cause, self.remedy) if part)
        message = " ".join(parts)
        if self.line:
            template = translate(gettext_noop("%(file)s, line %(line)s: %(message)s"))
            return template % {"file": self.file, "line": self.line, "message": message}
        return f"{self.file}: {message}" if self.file else message

    def __str__(self) -> str:
        return self.describe()


class ColumnsNeeded(FormatError):
    """A table whose columns a person has to name."""


class UnwritableWord(FormatError):
    """A word that the chosen format cannot hold. `values` has `sentence` and `word`."""


def unknown_format(format: str, formats: Iterable[str]) -> FormatError:
    return FormatError(
        gettext_noop("There is no format “%(format)s”."),
        gettext_noop("Choose one of these: %(formats)s."),
        format=format,
        formats=tuple(formats),
    )


def _quotable(value: object) -> str:
    """Short, on one line, and harmless to a terminal."""
    if isinstance(value, tuple):
        return ", ".join(map(_quotable, value[:_LONGEST_LIST])) + "…" * (len(value) > _LONGEST_LIST)
    text = str(value)
    if len(text) > _LONGEST_QUOTATION:
        text = text[:_LONGEST_QUOTATION] + "…"
    return "".join(
        repr(char)[1:-1] if char < " " or "\x7f" <= char < "\xa0" or _is_surrogate(char) else char
        for char in text
    )


def _is_surrogate(char: str) -> bool:
    return "\ud800" <= char <= "\udfff"
