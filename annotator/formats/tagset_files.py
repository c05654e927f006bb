"""A tag set as JSON or as a spreadsheet, in and out."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, fields, replace
from pathlib import PurePath
from typing import Any, Literal

from annotator.formats import jsonl, limits, sheets
from annotator.formats.errors import FormatError, gettext_noop
from annotator.formats.records import UNIVERSAL_TAGS
from annotator.formats.source import Source
from annotator.formats.tables import heading_key
from annotator.formats.tagsets import TagRecord, TagSetRecord
from annotator.languages.profiles import Language

_FIELDS = tuple(field.name for field in fields(TagRecord))
# A sheet gives what belongs to the whole set in rows of two cells, above its headings.
_SETTINGS = ("title", "name", "credit", "separator", "levels", "working_level")
_HEADINGS = {heading_key(name): name for name in _FIELDS} | {
    "tag": "code",
    "color": "colour",
    "description": "guideline",
    "example": "examples",
    "parentcode": "parent",
    "universal": "upos",
    "universaltag": "upos",
}
_TRUTH = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(
    ("no", "n", "false", "0", ""), False
)
_FEATURE = r"[A-Z][A-Za-z0-9]*(?:\[[a-z0-9]+\])?=[A-Z0-9][A-Za-z0-9]*(?:,[A-Z0-9][A-Za-z0-9]*)*"
_LONGEST_TITLE = 200
FEATURES = rf"{_FEATURE}(?:\|{_FEATURE})*"

# A tag's or the set's values by name, and their line.
Values = tuple[int, dict[str, Any]]


def write_tagset(tagset: TagSetRecord, format: Literal["json", "csv", "xlsx"]) -> bytes:
    if format == "json":
        return json.dumps(asdict(tagset), ensure_ascii=False, indent=1).encode() + b"\n"
    rows = [[name, _cell(getattr(tagset, name))] for name in _SETTINGS]
    rows += [[], list(_FIELDS)]
    rows += [[_cell(getattr(tag, name)) for name in _FIELDS] for tag in tagset.tags]
    if format == "csv":
        return "".join(sheets.write_text(rows, ",")).encode()
    for row in rows:
        if sheets.NOT_IN_XLSX.search(" ".join(row).replace("\r\n", "\n")):
            raise FormatError(
                gettext_noop("%(code)s has a character that a workbook cannot hold."),
                gettext_noop("Remove it, or choose JSON."),
                code=row[0],
            )
    return b"".join(sheets.write_workbook(rows, "Tags"))


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        items = ("=".join(item) if isinstance(item, tuple) else item for item in value)
        return "; ".join(re.sub(r"([\\;])", r"\\\1", item) for item in items)
    return "" if value is None else str(value)


def read_tagset(data: bytes, name: str, *, language: Language | None = None) -> TagSetRecord:
    """The whole set, checked, or a FormatError. Only each tag's code is required."""
    source = Source(data, name, given_language=language)
    is_json = not source.is_zip and source.head.startswith(("{", "["))
    settings, rows = _from_json(source) if is_json else _from_sheet(source)
    if not 0 < len(rows) <= limits.TAGSET_TAGS:
        raise source.error(
            gettext_noop("A tag set has from 1 to %(limit)s tags."),
            gettext_noop("Give each tag a row, under a heading “code”."),
            limit=f"{limits.TAGSET_TAGS:,}",
        )
    tags: dict[str, tuple[int, TagRecord]] = {}
    for line, values in rows:
        tag = _Fields(source, line, values).tag()
        if tag.code in tags:
            raise source.error(
                gettext_noop("The code %(code)s is given twice."),
                gettext_noop("Remove or rename one of the two."),
                line,
                code=tag.code,
            )
        tags[tag.code] = line, tag
    ordered = tuple(_parents_first(source, tags))

    given = _Fields(source, 0, settings)
    levels = given.texts("levels")
    depth = max(tag.level for tag in ordered)
    levels += tuple(f"Level {number}" for number in range(len(levels) + 1, depth + 1))
    set_name = given.text("name") or PurePath(name).stem
    return TagSetRecord(
        set_name,
        (given.text("title") or set_name)[:_LONGEST_TITLE],
        given.text("credit"),
        given.matching("separator", r"\S?", "_"),
        levels,
        given.level("working_level", len(levels)) or len(levels),
        ordered,
    )


def _from_json(source: Source) -> tuple[dict[str, Any], list[Values]]:
    value = jsonl.parse(source, "".join(source.pieces()))
    settings = value if isinstance(value, dict) else {"tags": value}
    tags = settings.get("tags")
    return settings, [
        (0, tag if isinstance(tag, dict) else {"code": tag})
        for tag in (tags if isinstance(tags, list) else [])
    ]


def _from_sheet(source: Source) -> tuple[dict[str, Any], list[Values]]:
    for _, rows in sheets.sheets(source):
        settings: dict[str, Any] = {}
        headings: list[str | None] = []
        tags: list[Values] = []
        for line, cells in rows:
            if not source.is_zip:
                cells = [sheets.unguard(cell) for cell in cells]
            if not any(cells):
                continue
            if headings:
                if any(cells[len(headings) :]):
                    raise sheets.too_many_cells(source, line)
                pairs = zip(headings, cells, strict=False)
                tags.append((line, {heading: cell for heading, cell in pairs if heading}))
                if len(tags) > limits.TAGSET_TAGS:
                    break
                continue
            keys = [heading_key(cell) for cell in cells]
            found = [_HEADINGS.get(key) for key in keys]
            setting = next((name for name in _SETTINGS if heading_key(name) == keys[0]), None)
            if "code" in found and (not setting or (setting == "name" and not settings)):
                # Beside a column of codes, one headed "tag" is something else.
                headings = [
                    None if key == "tag" and "code" in keys else _HEADINGS.get(key) for key in keys
                ]
            elif setting and len(cells) > 1:
                settings[setting] = cells[1]
        if headings:
            return settings, tags
    return {}, []


class _Fields:
    """Takes values as JSON has them, or as a person types them in a cell."""

    def __init__(self, source: Source, line: int, values: dict[str, Any]) -> None:
        self.source = source
        self.line = line
        self.values = values

    def tag(self) -> TagRecord:
        upos = self.text("upos").upper()
        if upos and upos not in UNIVERSAL_TAGS:
            raise self.wrong("upos", "NOUN")
        code = self.matching("code", rf"\S{{1,{limits.TAG_CHARACTERS}}}", "NN")
        colour = self.matching("colour", "|#?[0-9a-fA-F]{6}", "#2563eb").lower()
        return TagRecord(
            code,
            self.text("name"),
            self.text("local_name"),
            self.text("parent") or None,
            self.level("level", limits.TAGSET_LEVELS),
            self.text("guideline"),
            self.texts("examples"),
            colour and "#" + colour.removeprefix("#"),
            self.truth("open_class"),
            upos,
            self.matching("features", f"|{FEATURES}", "Case=Dat|Number=Sing"),
            self.factors(),
            self.truth("retired"),
        )

    def truth(self, key: str) -> bool:
        truth = _TRUTH.get(str(self.values.get(key) or "").strip().lower())
        if truth is None:
            raise self.wrong(key, "yes")
        return truth

    def text(self, key: str) -> str:
        value = self.values.get(key)
        if not isinstance(value, str | int | None):
            raise self.wrong(key, "“…”")
        return "" if value is None else str(value).strip()

    def matching(self, key: str, pattern: str, example: str) -> str:
        if not re.fullmatch(pattern, text := self.text(key)):
            raise self.wrong(key, example)
        return text

    def level(self, key: str, deepest: int) -> int:
        """0 if it is not given."""
        level = int(self.matching(key, "|[1-9][0-9]?", "1") or 0)
        if level > deepest:
            raise self.wrong(key, "1")
        return level

    def texts(self, key: str) -> tuple[str, ...]:
        value = self.values.get(key)
        if not isinstance(value, list):
            items = re.findall(r"(?:\\[\\;]|[^;])+", self.text(key))
            value = [re.sub(r"\\([\\;])", r"\1", item) for item in items]
        if not all(isinstance(item, str) for item in value):
            raise self.wrong(key, "“…”")
        return tuple(item.strip() for item in value if item.strip())

    def factors(self) -> tuple[tuple[str, str], ...]:
        pairs = self.values.get("factors")
        if not isinstance(pairs, list):
            pairs = [item.split("=", 1) for item in self.texts("factors")]
        factors = []
        for pair in pairs:
            match pair:
                case [str(factor), str(value)] if factor.strip() and value.strip():
                    factors.append((factor.strip(), value.strip()))
                case _:
                    raise self.wrong("factors", "Number=Sg; Case=Dat")
        return tuple(factors)

    def wrong(self, key: str, example: str) -> FormatError:
        code = self.values.get("code")
        return self.source.error(
            gettext_noop("“%(value)s” cannot be the %(key)s of %(code)s.")
            if code and key != "code"
            else gettext_noop("“%(value)s” cannot be the %(key)s."),
            gettext_noop("Write it like this: %(example)s."),
            self.line,
            value=self.values.get(key, ""),
            key=key,
            code=code,
            example=example,
        )


def _parents_first(source: Source, tags: dict[str, tuple[int, TagRecord]]) -> Iterator[TagRecord]:
    """The tags in the file's order, but after their parents, and each with its level."""
    levels: dict[str | None, int] = {None: 0}
    for code in tags:
        path: dict[str, None] = {}
        step: str | None = code
        while step is not None and step not in levels:
            line, tag = tags[step]
            if step in path:
                circle = list(path)[list(path).index(step) :]
                raise source.error(
                    gettext_noop("The parents go round in a circle: %(codes)s."),
                    gettext_noop("Give one of these tags another parent, or none."),
                    line,
                    codes=(*circle, step),
                )
            if tag.parent is not None and tag.parent not in tags:
                raise source.error(
                    gettext_noop("The parent of %(code)s, %(parent)s, is not in the tag set."),
                    gettext_noop("Add it, or correct its spelling."),
                    line,
                    code=step,
                    parent=tag.parent,
                )
            path[step] = None
            step = tag.parent
        for line, tag in map(tags.__getitem__, reversed(path)):
            level = levels[tag.code] = tag.level or levels[tag.parent] + 1
            if not levels[tag.parent] <= level <= limits.TAGSET_LEVELS:
                raise source.error(
                    gettext_noop("%(code)s is at level %(level)s, and its parent at %(above)s."),
                    gettext_noop("Give it a level from its parent's to %(deepest)s."),
                    line,
                    code=tag.code,
                    level=level,
                    above=levels[tag.parent],
                    deepest=limits.TAGSET_LEVELS,
                )
            yield replace(tag, level=level)
