"""All that a person can choose about an export."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator.corpus.document_filter import DocumentFilter
from annotator.corpus.visibility import visible_documents
from annotator.errors import Refusal
from annotator.formats.inline import SEPARATORS
from annotator.formats.writing import WRITERS
from annotator.projects.models import Project
from annotator.rounds.models import SEED
from annotator.tagsets.models import TagSet
from annotator.transfer.selection import Choices, parse_split

UNIVERSAL = "universal"


class _Main(forms.Form):
    format = forms.ChoiceField(
        label=_("Format"),
        widget=forms.RadioSelect,
        initial="vertical",
        choices=[(name, _(writer.label)) for name, writer in WRITERS.items()],
    )
    level = forms.ChoiceField(label=_("Tags"), required=False)
    sentences = forms.ChoiceField(
        label=_("Sentences"),
        required=False,
        choices=[
            ("", _("Only the wholly gold")),
            ("partial", _("Those with any gold")),
            ("all", _("All, tagged or not")),
        ],
    )
    split = forms.CharField(
        label=_("Train/dev/test split"),
        required=False,
        widget=forms.TextInput({"placeholder": _("None, or such as 80/10/10")}),
        help_text=_("A sentence stays in its part as the gold grows."),
    )

    def clean_split(self) -> list[int]:
        try:
            return parse_split(text) if (text := self.cleaned_data["split"]) else []
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


class _Scope(forms.Form):
    rounds = forms.TypedMultipleChoiceField(
        label=_("Rounds"), required=False, coerce=int, widget=forms.CheckboxSelectMultiple
    )
    documents: forms.Field = forms.ModelMultipleChoiceField(
        None, required=False, widget=forms.MultipleHiddenInput
    )


class _Further(forms.Form):
    column = forms.ChoiceField(
        label=_("Tags in CoNLL-U"),
        required=False,
        choices=[("", _("Where they came from")), ("upos", "UPOS"), ("xpos", "XPOS")],
    )
    separator = forms.ChoiceField(
        label=_("Between word and tag"),
        required=False,
        choices=[("" if mark == "/" else mark, f"word{mark}TAG") for mark in SEPARATORS],
    )
    placeholder_tree = forms.BooleanField(
        label=_("Give CoNLL-U a placeholder tree, for tools that need heads"), required=False
    )
    lemmas = forms.BooleanField(
        label=_("Add a column of lemmas to one word a line"), required=False
    )
    machine = forms.BooleanField(
        label=_("Include sentences left to the machine, with their unchecked words marked"),
        required=False,
    )


class ChoicesForm:
    """The forms of the export page's sections, which share one set of data."""

    def __init__(self, project: Project, data: Mapping[str, Any]) -> None:
        self.main, self.scope, self.further = _Main(data), _Scope(data), _Further(data)
        self.filter = DocumentFilter(project, data)
        levels = enumerate(TagSet.objects.get(pk=project.pk).levels, 1)
        fields: dict[str, Any] = self.main.fields | self.scope.fields
        fields["level"].choices = [
            ("", _("As they were given")),
            *((n, gettext("Level %(n)d: %(name)s") % {"n": n, "name": name}) for n, name in levels),
            (UNIVERSAL, _("Universal tags")),
        ]
        fields["rounds"].choices = [
            (number, _("Seed") if number == SEED else number)
            for number in project.rounds.order_by("number").values_list("number", flat=True)
        ]
        fields["documents"].queryset = visible_documents(project)

    def is_valid(self) -> bool:
        return not any(form.errors for form in (self.main, self.scope, self.further, self.filter))

    @property
    def format(self) -> str:
        name: str = self.main.cleaned_data["format"]
        return name

    def choices(self) -> Choices:
        data = self.main.cleaned_data | self.scope.cleaned_data | self.further.cleaned_data
        given = {name: value for name, value in data.items() if value and name != "format"}
        given["documents"] = [document.pk for document in data["documents"]]
        level = given.pop("level", "")
        return Choices(
            **given,
            level=int(level) if level.isdecimal() else None,
            universal=level == UNIVERSAL,
            where=self.filter.conditions(),
        )


class ReleaseForm(forms.Form):
    """The release itself says what it lacks, in the same words as on the command line."""

    name = forms.CharField(
        label=_("Release name"),
        required=False,
        widget=forms.TextInput({"placeholder": _("Such as 1.0")}),
    )
    licence = forms.CharField(
        label=_("Licence of the release"),
        required=False,
        widget=forms.TextInput({"placeholder": _("Such as CC BY 4.0"), "dir": "auto"}),
    )
    credits = forms.CharField(
        label=_("Credits, and how to cite it"),
        required=False,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
    )
