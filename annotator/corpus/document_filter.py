"""Choosing documents by their fields, in the same way for search, charts, batches and export."""

import re
from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any

from django import forms
from django.core.validators import RegexValidator
from django.db.models import Q, QuerySet
from django.db.models.fields.json import KeyTextTransform
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotator.corpus.models import Document
from annotator.corpus.visibility import visible_documents
from annotator.errors import Refusal
from annotator.projects.models import Project

# What a filter asks, by name: `title`, `from`, `to`, one of DESCRIPTIONS, or a project's own field.
Conditions = Mapping[str, str]

DESCRIPTIONS = {"source": _("Source"), "genre": _("Genre"), "licence": _("Licence")}
RESERVED_NAMES = ("title", "date", "from", "to", *DESCRIPTIONS)
# Such dates sort as text, and may be as rough as a year.
_DATE = r"\A[0-9]{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12][0-9]|3[01]))?)?\Z"
valid_date = RegexValidator(_DATE, _("Write a date as 2019, 2019-05 or 2019-05-31."))
_DOCUMENTS_SUGGESTED_FROM = 300


def matching_documents(project: Project, conditions: Conditions) -> QuerySet[Document]:
    """A title need only contain its text. Other fields must equal theirs: CC BY is not CC BY-NC."""
    documents = visible_documents(project)
    for number, (name, value) in enumerate(conditions.items()):
        # With `iexact` and `icontains`, SQLite would ignore the case of ASCII letters only.
        part = re.escape(value)
        whole = rf"\A{part}\Z"
        if name == "title":
            documents = documents.filter(title__iregex=part)
        elif name in ("from", "to"):
            documents = documents.filter(_dated(name, value))
        elif name in DESCRIPTIONS:
            documents = documents.filter(**{f"{name}__iregex": whole})
        elif name in project.document_fields:
            documents = documents.alias(**{f"own{number}": KeyTextTransform(name, "fields")})
            documents = documents.filter(**{f"own{number}__iregex": whole})
        else:
            names = ["title", *DESCRIPTIONS, "from", "to", *project.document_fields]
            raise Refusal(
                gettext("Documents have no field “%(name)s”. Choose from %(names)s.")
                % {"name": name, "names": ", ".join(names)}
            )
    return documents


def _dated(side: str, date: str) -> Q:
    """A rough date matches if any day of it does: 2019 is from 2019-05, and to 2019-05."""
    if not re.match(_DATE, date):
        raise Refusal(str(valid_date.message))
    if side == "from":
        return Q(date__gte=date) | Q(date__in=[date[:4], date[:7]])
    return ~Q(date="") & (Q(date__lte=date) | Q(date__startswith=date))


class _SuggestingInput(forms.TextInput):
    def __init__(self, values: partial[list[str]]) -> None:
        super().__init__({"dir": "auto", "autocomplete": "off"})
        self.values = values

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        field = super().render(name, value, {**(attrs or {}), "list": f"{name}-values"}, renderer)
        options = format_html_join("", '<option value="{}"></option>', zip(self.values()))
        return format_html('{}<datalist id="{}-values">{}</datalist>', field, name, options)


class DocumentFilter(forms.Form):
    """Every field is optional, and its name begins with `doc-`, so it can share any page's form."""

    prefix = "doc"

    def __init__(self, project: Project, data: Mapping[str, Any] | None = None) -> None:
        super().__init__(data or {})
        self.project = project
        text = partial(forms.CharField, required=False, max_length=500)
        self.fields["title"] = text(label=_("Title has"), widget=forms.TextInput({"dir": "auto"}))
        own = {name: name for name in project.document_fields}
        self._names = {"title": "title", "from": "from", "to": "to"}
        for number, (name, label) in enumerate([*DESCRIPTIONS.items(), *own.items()]):
            key = name if name in DESCRIPTIONS else f"own{number}"
            self._names[key] = name
            widget = _SuggestingInput(partial(self._values_of, name))
            self.fields[key] = text(label=label, widget=widget)
        for name, label in (("from", _("Dated from")), ("to", _("Dated to"))):
            widget_ = forms.TextInput({"placeholder": "2019-05"})
            self.fields[name] = text(label=label, validators=[valid_date], widget=widget_)

    def conditions(self) -> dict[str, str]:
        """Of a valid form. Empty if nothing is asked, and then there is no need to filter."""
        return {self._names[key]: value for key, value in self.cleaned_data.items() if value}

    def documents(self) -> QuerySet[Document]:
        """Those that match. None does while the form has errors."""
        if not self.is_valid():
            return Document.objects.none()
        return matching_documents(self.project, self.conditions())

    @cached_property
    def _latest(self) -> list[dict[str, Any]]:
        rows = visible_documents(self.project).reverse().values(*DESCRIPTIONS, "fields")
        return [{**row["fields"], **row} for row in rows[:_DOCUMENTS_SUGGESTED_FROM]]

    def _values_of(self, name: str) -> list[str]:
        return sorted({row[name] for row in self._latest if row.get(name)})
