"""What the address of a search or of the lexicon asks for."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from annotator.concordance.expressions import AFTER, BEFORE
from annotator.concordance.paging import MORE_LINES, SORTED_AT_ONCE
from annotator.concordance.search import Neighbour, Search
from annotator.concordance.tags import covered_by, same_at_level
from annotator.corpus.document_filter import DocumentFilter
from annotator.corpus.models import How, WordType
from annotator.projects.models import Member, Project
from annotator.rounds.figures import scored_words
from annotator.rounds.models import Round, RoundWord
from annotator.tagsets.compounds import is_coarse
from annotator.tagsets.tree import TagTree
from taggers.folding import fold

MATCHES = {
    "": _("is"),
    "startswith": _("starts with"),
    "endswith": _("ends with"),
    "contains": _("contains"),
}
STATUSES = {
    "": _("any"),
    "gold": _("gold"),
    "unchecked": _("not gold"),
    **{how.name.lower(): how.label for how in How if how != How.CLEARED},
}
SORTS = {
    "": _("as found"),
    "before": _("words before"),
    "after": _("words after"),
    "word": _("word"),
    "tag": _("gold tag"),
}
ORDERS = {"": _("by count"), "spelling": _("by spelling")}
# Fields that find nothing by themselves.
_QUALIFIERS = ("match", "sort", "pretag", "level")
_NO_TAG = _("That tag is not in this project's tag set. Choose one from the list.")


def _text(label: Any) -> forms.CharField:
    return forms.CharField(label=label, required=False, max_length=500)


def _choice(label: Any, choices: Mapping[str, Any]) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=choices.items())


def _id(label: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=1, max_value=(1 << 63) - 1)


class WordForm(forms.Form):
    form = _text(_("Word"))
    match = _choice(_("Word"), MATCHES)
    tag = _id(_("Tag"))

    def __init__(self, project: Project, data: Mapping[str, Any]) -> None:
        super().__init__(data)
        self.project = project
        self.tree = TagTree.of(project)

    def clean(self) -> None:
        for name, tag in list(self.cleaned_data.items()):
            if name.endswith("tag") and tag and tag not in self.tree.nodes:
                self.add_error(name, _NO_TAG)

    def types(self) -> QuerySet[WordType] | None:
        form, match = self.cleaned_data["form"], self.cleaned_data["match"] or "exact"
        return self.project.word_types.filter(**{f"key__{match}": fold(form)}) if form else None

    def tags(self, name: str = "tag") -> list[int] | None:
        tag = self.cleaned_data[name]
        return covered_by(self.tree, tag) if tag else None


class LexiconForm(WordForm):
    order = _choice(_("Order"), ORDERS)
    after = _id(_("Page"))


class SearchForm(WordForm):
    before = _text(_("Word before"))
    before_tag = _id(_("Tag before"))
    after = _text(_("Word after"))
    after_tag = _id(_("Tag after"))
    status = _choice(_("Status"), STATUSES)
    by = _id(_("Tagged by"))
    round = forms.IntegerField(label=_("Round"), required=False, min_value=1, max_value=1 << 30)
    pretag = _id(_("Pre-tag"))
    level = _id(_("Level"))
    sort = _choice(_("Sort by"), SORTS)

    def __init__(self, member: Member, data: Mapping[str, Any]) -> None:
        super().__init__(member.project, data)
        self.member = member
        # Most searches do without it, and it takes a while to make.
        asked = any(data[name] for name in data if name.startswith(f"{DocumentFilter.prefix}-"))
        self.documents = DocumentFilter(self.project, data) if asked else None

    def clean_round(self) -> Round | None:
        if not (number := self.cleaned_data["round"]):
            return None
        found = self.project.rounds.filter(number=number, state=Round.State.CLOSED).first()
        if not found:
            raise ValidationError(_("Only a round that has closed can be searched."))
        return found

    def is_valid(self) -> bool:
        return super().is_valid() and (not self.documents or self.documents.is_valid())

    def search(self) -> Search | None:
        """None if the form has errors, or asks for nothing."""
        if not self.is_valid():
            return None
        data = self.cleaned_data
        asked = (value for name, value in data.items() if name not in _QUALIFIERS)
        if not (self.documents or any(asked)):
            return None
        sides = ((BEFORE, "before"), (AFTER, "after"))
        tags = None if data["round"] else self.tags()
        has_gold = {"gold": True, "unchecked": False}.get(data["status"])
        return Search(
            self.member,
            types=self.types(),
            tags=None if has_gold is False else tags,
            shown_tags=tags if has_gold is False else None,
            neighbours=[
                Neighbour(side, fold(data[name]), self.tags(f"{name}_tag"))
                for side, name in sides
                if data[name] or data[f"{name}_tag"]
            ],
            has_gold=has_gold,
            how=How.__members__.get(data["status"].upper()),
            user=data["by"],
            documents=self.documents.documents() if self.documents else None,
            round_words=self._round_words(data["round"]) if data["round"] else None,
        )

    def _round_words(self, round_: Round) -> QuerySet[RoundWord]:
        """With the tags that they had when the round closed, as its confusion matrix has them."""
        tree, words = TagTree.from_snapshot(round_.tag_tree), scored_words(round_)
        pair = {"machine": self.cleaned_data["pretag"], "gold": self.cleaned_data["tag"]}
        asked = {column: tag for column, tag in pair.items() if tag}
        if not tree.nodes.keys() >= set(asked.values()):
            return words.none()
        level = self.cleaned_data["level"] or tree.working_level
        ids = {f"{column}__in": same_at_level(tree, tag, level) for column, tag in asked.items()}
        scored = [tag for tag in tree.nodes if not is_coarse(tree, tag, level)]
        return words.filter(**ids).filter(gold__in=scored) if asked else words


class NumbersField(forms.RegexField):
    """Whole numbers with spaces between them."""

    def __init__(self, most: int) -> None:
        pattern = rf"\A-?[0-9]{{1,18}}( -?[0-9]{{1,18}}){{0,{most - 1}}}\Z"
        super().__init__(pattern, required=False)

    def clean(self, value: Any) -> tuple[int, ...]:
        return tuple(map(int, super().clean(value).split()))


class OnwardForm(forms.Form):
    """The fields of an Onward."""

    place = NumbersField(4)
    gathered = NumbersField(SORTED_AT_ONCE - 1)
    pending = NumbersField(SORTED_AT_ONCE)
    room = forms.IntegerField(required=False, min_value=1, max_value=MORE_LINES)
