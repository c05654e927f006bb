"""The form that makes a tag's inflections from factors."""

from hashlib import sha256
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from annotator.errors import Refusal
from annotator.retagging.forms import ChangeForm, text_area
from annotator.tagsets import inflecting
from annotator.tagsets.draft import Draft


class _Boxes(forms.CheckboxSelectMultiple):
    """Django renders three templates for each box, and there may be hundreds."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        ticked = set(value or ())
        boxes = format_html_join(
            "",
            '<label><input type="checkbox" name="{}" value="{}"{}> {}</label>',
            ((name, key, " checked" * (key in ticked), label) for key, label in self.choices),
        )
        return format_html('<div id="{}">{}</div>', attrs["id"], boxes)


class InflectForm(ChangeForm):
    heading = _("Inflect")
    about = _("Makes a child for each combination of the factors’ values that you keep.")

    factors = forms.CharField(
        label=_("Factors"),
        widget=text_area(6),
        help_text=_(
            "One to a line, like “Number: Sg, Pl”. Each makes a level, in this order, unless its"
            " line starts with +. The value - means that the factor does not apply."
        ),
    )
    deepen = forms.BooleanField(label=_("Work at the deepest level"), required=False, initial=True)
    cells = forms.MultipleChoiceField(label=_("Cells to keep"), required=False, widget=_Boxes)
    # The factors that the cells on the page were listed for.
    listed = forms.CharField(required=False, widget=forms.HiddenInput)

    def prepare(self) -> None:
        self.initial["factors"] = inflecting.write_factors(self.draft, self.tag)
        try:
            self.read = inflecting.read_factors(self["factors"].value() or "")
        except Refusal:
            # Reported by `clean_factors`.
            self.read = []
        self.listing = {_label(cell): cell for cell in inflecting.all_cells(self.read)}
        self.offer("cells", [(key, ".".join(v for _f, v in c)) for key, c in self.listing.items()])
        if not self.listing:
            del self.fields["cells"]
        # The order of the factors makes no difference to which cells there are.
        listed = sha256(repr(sorted(self.listing)).encode()).hexdigest()
        likely = [*map(_label, inflecting.likely_cells(self.draft, self.tag, self.read))]
        self.initial.update(cells=likely, listed=listed)
        if isinstance(self.data, QueryDict) and self.data.get("listed") != listed:
            self.data["listed"] = listed
            self.data.setlist("cells", likely)

    def clean_factors(self) -> list[inflecting.Factor]:
        try:
            return inflecting.read_factors(self.cleaned_data["factors"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal

    def apply(self, draft: Draft) -> str:
        kept = set(self.cleaned_data["cells"])
        cells = [cell for key, cell in self.listing.items() if key in kept]
        deepest = inflecting.inflect(draft, draft.tags[self.tag.pk], self.read, cells)
        if self.cleaned_data["deepen"]:
            draft.tagset.working_level = max(draft.tagset.working_level, deepest)
        return f"Inflected {self.tag.code} for {', '.join(factor.name for factor in self.read)}."


def _label(cell: inflecting.Cell) -> str:
    return ";".join(map("=".join, sorted(cell)))
