"""What a lead chooses in the preview: how to read the files, and what to do with unknown tags."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator.formats.records import Columns
from annotator.languages.legacy_fonts import LEGACY_FONTS
from annotator.tagsets.tree import TagTree
from annotator.transfer.admission import unknown_tags
from annotator.transfer.forms import format_field, kind_field
from annotator.transfer.survey import Options, Survey, TagUse

# Each takes two fields, and Django accepts a thousand in a form.
TAGS_LISTED = 300
_COLUMNS = {
    "word": _("Words or sentences"),
    "tag": _("Tags"),
    "lemma": _("Lemmas"),
    "sentence": _("Sentence ids"),
}
_WAYS = [("add", _("Add to the tag set")), ("untagged", _("Leave its words untagged"))]


def _optional(label: Any, *choices: tuple[Any, Any], **others: Any) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label, choices=choices, required=False, empty_value=None, **others
    )


class ReadingForm(forms.Form):
    """Has only the fields that bear on the formats found."""

    kind = kind_field()
    format = format_field()

    def __init__(self, options: Options, found: Survey, data: Mapping[str, Any] | None) -> None:
        columns = options.columns._asdict() if options.columns else {}
        super().__init__(data, initial={**options._asdict(), **columns, "kind": options.kind})
        formats = {file.format for file in found.files}
        find = ("", _("Find out"))
        if formats & {"conllu", "jsonl"} or options.column:
            self.fields["column"] = _optional(
                _("Tags from"), find, ("upos", "UPOS"), ("xpos", "XPOS")
            )
        if "text" in formats or options.cut or (found.rows and options.kind == "text"):
            ways = ("raw", _("Cut it by the language's rules")), ("spaces", _("Cut at spaces only"))
            self.fields["cut"] = _optional(_("Words of plain text"), find, *ways)
        fonts = [(name, font.label) for name, font in LEGACY_FONTS.items()]
        self.fields["font"] = _optional(_("Typed in a legacy font"), ("", _("No")), *fonts)
        if found.rows:
            width = len(found.rows[0][1])
            numbers = [(n, gettext("Column %d") % n) for n in range(1, width + 1)]
            for name, label in _COLUMNS.items():
                blank = find if name == "word" or not columns else ("", _("None"))
                self.fields[name] = _optional(label, blank, *numbers, coerce=int)
            rows = [(n, gettext("Row %d") % n) for n, _cells in found.rows]
            self.fields["header_row"] = _optional(
                _("Headings"), find, (0, _("None")), *rows, coerce=int
            )

    def clean(self) -> None:
        data = self.cleaned_data
        if not data.get("word") and any(data.get(name) is not None for name in Columns._fields):
            self.add_error("word", _("Choose the column of words too."))

    def options(self) -> Options:
        data = self.cleaned_data
        columns = Columns(*map(data.get, Columns._fields)) if data.get("word") else None  # type: ignore[arg-type]
        others = {name: data.get(name) for name in ("format", "column", "cut", "font")}
        return Options.of_kind(data["kind"], columns=columns, **others)


class UnknownTag(NamedTuple):
    code: str
    use: TagUse
    way: forms.BoundField
    target: forms.BoundField


class DecisionsForm(forms.Form):
    """A tag that is typed in wins over the way chosen beside it, and that over the way for all."""

    def __init__(
        self, tree: TagTree, found: Survey, repeated: int, data: Mapping[str, Any] | None
    ) -> None:
        super().__init__(data, use_required_attribute=False)
        self.tree = tree
        self.unknown = sorted(unknown_tags(tree, found), key=lambda code: -found.tags[code].count)
        self.uses = found.tags
        by_letters = {code.casefold(): code for code in tree.by_code}
        # An empty tag set is waiting for just these tags, so there is nothing to decide.
        self.first_tags = [] if tree.by_code else self.unknown
        self.unknown = self.unknown if tree.by_code else []
        for code in self.unknown[:TAGS_LISTED]:
            way = _optional("", ("", _("As for the others")), *_WAYS)
            way.widget.attrs["aria-label"] = gettext("What to do with %s") % code
            attrs = {"list": "codes", "size": 10, "aria-label": gettext("Tag to use for %s") % code}
            self.fields[f"way-{code}"] = way
            self.fields[f"target-{code}"] = forms.CharField(
                required=False,
                widget=forms.TextInput(attrs),
                initial=by_letters.get(code.casefold()),
            )
        if self.unknown:
            self.fields["others"] = _optional(_("For every other tag"), ("", _("Choose…")), *_WAYS)
        if repeated:
            ways = [("skip", _("Leave them out"))] * (repeated < len(found.files))
            self.fields["repeats"] = forms.ChoiceField(
                label=_("Files that are here already"),
                widget=forms.RadioSelect,
                choices=[*ways, ("again", _("Import them again"))],
                error_messages={
                    "required": _("Choose what to do with them, or discard the files.")
                },
            )

    def tags(self) -> list[UnknownTag]:
        return [
            UnknownTag(code, self.uses[code], self[f"way-{code}"], self[f"target-{code}"])
            for code in self.unknown[:TAGS_LISTED]
        ]

    def clean(self) -> None:
        data = self.cleaned_data
        self.tag_map: dict[str, str | None] = {}
        for code in self.unknown:
            target = data.get(f"target-{code}")
            way = data.get(f"way-{code}") or data.get("others")
            if target and not self.tree.parts_of(target):
                self.add_error(f"target-{code}", _("The tag set has no such tag."))
            if target or way:
                self.tag_map[code] = target or (code if way == "add" else None)
        if len(self.tag_map) < len(self.unknown):
            self.add_error("others", _("Choose what to do with the unknown tags."))

    def applied_to(self, options: Options) -> Options:
        repeats = self.cleaned_data.get("repeats")
        return options._replace(
            tag_map=self.tag_map, again=repeats == "again", skip_repeats=repeats == "skip"
        )
