"""What the forms for changing the tag set share."""

from typing import Any, ClassVar

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotator.projects.models import Member
from annotator.tagsets.draft import Draft
from annotator.tagsets.models import Tag


def text_area(rows: int) -> forms.Textarea:
    return forms.Textarea({"rows": rows, "dir": "auto"})


class Lines(forms.CharField):
    """A list of texts, one to a line."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return list(filter(None, map(str.strip, super().clean(value).splitlines())))


class ChangeForm(forms.Form):
    """`apply` is a Change. It is given a fresh draft, so it finds its tags there by id."""

    heading: ClassVar[object]
    button: ClassVar[object] = _("Preview")
    about: ClassVar[object] = ""
    needs_tag = True
    # Otherwise only a change that touches gold words is previewed.
    always_previewed = True

    def __init__(
        self,
        member: Member,
        draft: Draft,
        tag: Tag,
        data: QueryDict | None = None,
        files: Any = None,
    ) -> None:
        """Without `needs_tag`, an unsaved tag may stand for the top of the tree."""
        super().__init__(None if data is None else data.copy(), files)
        self.member, self.draft, self.tag = member, draft, tag
        self.prepare()

    def prepare(self) -> None:
        """Fill in the choices and the initial values."""

    def apply(self, draft: Draft) -> str:
        raise NotImplementedError

    def offer(self, name: str, choices: list[tuple[Any, Any]]) -> None:
        self.fields[name].choices = choices  # type: ignore[attr-defined]

    def offer_tags(self, name: str, none: object) -> None:
        tags = [
            (node.id, "\N{EN SPACE}" * 2 * depth + f"{node.code}\N{EN SPACE}{node.name}")
            for node, depth in self.draft.tree_before.walk()
            if node.id != self.tag.pk
        ]
        self.offer(name, [("", none), *tags])

    def chosen(self, draft: Draft, name: str) -> Tag | None:
        return draft.tags[int(self.cleaned_data[name])] if self.cleaned_data[name] else None

    def edit(self, row: object) -> None:
        """Start from a row's values, and remember them: another lead may change the others."""
        for name, field in self.fields.items():
            self.initial[name], field.show_hidden_initial = getattr(row, name), True

    def edited(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


def level_choices(draft: Draft) -> list[tuple[Any, Any]]:
    return [(number, f"{number}: {name}") for number, name in enumerate(draft.tagset.levels, 1)]
