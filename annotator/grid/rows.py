"""What the grid shows of sentences, as markup and as JSON alike."""

from collections.abc import Collection, Mapping
from html import escape
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.safestring import SafeString

from annotator.corpus.gold import decisions_in, settled
from annotator.corpus.models import Layer
from annotator.corpus.reading import current_annotations, tokens_of
from annotator.corpus.standing import Standing, standing_of
from annotator.corpus.suggestions import Suggested, suggestions_for
from annotator.corpus.visibility import visible_sentences
from annotator.database.compiled import compiled
from annotator.database.moment import one_moment
from annotator.formats import records
from annotator.formats.conllu_writing import has_tree
from annotator.projects.models import Member, Project
from annotator.rounds.layers import layers_of
from annotator.rounds.models import SEED, Round
from annotator.tagsets.tree import TagTree

# A suggestion less likely than this is marked, and Tab stops at it.
DOUBT_BELOW = 0.9


class Word(NamedTuple):
    token: int
    form: str
    version: int = 0
    # blank, suggested, accepted, corrected or deferred; or machine, which nobody is asked to check
    state: str = "blank"
    tag: str = ""
    code: str = ""
    # The suggestions, as `tag:percent` with spaces between. People's tags have no percent.
    ranked: str = ""
    # Any of `doubtful`, `unseen`, `doubtful-cut` and `disputed`, with spaces between.
    marks: str = ""
    by: str = ""
    comment: str = ""

    def html(self) -> str:
        """Not a template, which would take most of a page's time."""
        return (
            f'<span class="word {self.marks}" id="w{self.token}" data-version="{self.version}"'
            f' data-state="{self.state}" data-tag="{escape(self.tag)}"'
            f' data-ranked="{escape(self.ranked)}">'
            f"<bdi>{escape(self.form)}</bdi><b>{escape(self.code)}</b></span>"
        )


class Row(NamedTuple):
    id: int
    number: int
    words: list[Word]
    # Someone else is tagging it unaided, so its tags are withheld.
    hidden: bool
    layer: int = Layer.MAIN
    blind: bool = False
    unusable: bool = False
    # It came with a dependency tree, which re-cutting would cost it.
    parsed: bool = False

    @property
    def finished(self) -> bool:
        return self.unusable or all(word.state not in ("blank", "suggested") for word in self.words)

    def words_html(self) -> SafeString:
        return SafeString("".join(f"{word.html()} " for word in self.words))


class _Sentence(NamedTuple):
    id: int
    number: int
    blind: bool
    unusable: bool
    machine_tagged: bool
    sealed: bool
    double: bool


@one_moment()
def rows_for(
    member: Member,
    sentences: Collection[int],
    layer: Layer | None = None,
    *,
    only: Collection[int] | None = None,
) -> list[Row]:
    """In the order given, without those that the person may not see.

    With `only`, the other tokens come with their forms alone.
    """
    found = {row[0]: _Sentence._make(row) for row in _visible(member.project, sentences)}
    layers = layers_of(member, [(s.id, s.sealed, s.double) for s in found.values()], layer)
    tree = TagTree.of(member.project)
    tokens = tokens_of(found, "id", "form", "doubtful_cut", "extra")
    disputes = _disputes([pk for pk in layers if layers[pk] == Layer.ADJUDICATION], tree)
    decided = _decided(layers, tree, only)
    suggested = suggestions_for(layers) if _suggests(member) else {}
    rows = []
    for sentence in (found[pk] for pk in sentences if pk in found):
        pk, words = sentence.id, []
        for index, (token, form, doubtful_cut, _extra) in enumerate(tokens[pk]):
            if only is not None and token not in only:
                words.append(Word(token, form))
                continue
            word = Word(token, form, marks="doubtful-cut" * doubtful_cut)
            if token in disputes:
                word = word._replace(**disputes[token])
            elif pk in suggested and suggested[pk][index].tags:
                state = "machine" if sentence.machine_tagged else "suggested"
                word = _suggesting(word, state, suggested[pk][index], tree)
            words.append(_with_decision(word, decided[token]) if token in decided else word)
        kept = [records.Word("", extra=extra) for *_, extra in tokens[pk] if extra]
        parsed = has_tree(records.Sentence("", kept))
        flags = (sentence.blind, sentence.unusable, parsed)
        rows.append(Row(pk, sentence.number, words, pk not in layers, layers.get(pk, 0), *flags))
    return rows


@compiled
def _visible(project: Project, sentences: Collection[int]) -> QuerySet[Any, Any]:
    rows = visible_sentences(project, sealed_too=True).filter(pk__in=sentences)
    return rows.values_list(*_Sentence._fields)


def _suggests(member: Member) -> bool:
    project = member.project
    return (
        project.suggest_in_seed
        or not project.rounds.filter(number=SEED, state=Round.State.OPEN).exists()
    )


def _suggesting(word: Word, state: str, suggested: Suggested, tree: TagTree) -> Word:
    # After a merge, two of the suggestions may be one tag.
    shares: dict[int, float] = {}
    for tag, share in zip(map(tree.resolve, suggested.tags), suggested.probabilities, strict=True):
        shares[tag] = shares.get(tag, 0) + share
    best = next(iter(shares))
    marks = ["doubtful"] * (shares[best] < DOUBT_BELOW) + ["unseen"] * (not suggested.known)
    ranked = " ".join(f"{tag}:{share * 100:.0f}" for tag, share in shares.items())
    shown = (state, str(best), tree.code(best), ranked, " ".join([word.marks, *marks]).strip())
    return Word(word.token, word.form, 0, *shown)


def _disputes(sentences: Collection[int], tree: TagTree) -> dict[int, dict[str, Any]]:
    """Before any ruling: what two people agree on, or else their tags to choose between."""
    disputes: dict[int, dict[str, Any]] = {}
    for token, decisions in decisions_in(sentences).items():
        both = {layer: decisions.get(layer) for layer in (Layer.MAIN, Layer.SECOND)}
        agreed = settled({int(layer): tag for layer, tag in both.items()}, tree, double=True)
        tags = [tree.resolve(tag) for tag in ([agreed] if agreed else both.values()) if tag]
        # A dispute stays blank, so that confirming its sentence takes nobody's side.
        disputes[token] = {"ranked": " ".join(f"{tag}:" for tag in tags)} | (
            {"state": "accepted", "tag": str(tags[0]), "code": tree.code(tags[0])}
            if agreed
            else {"marks": "disputed"}
        )
    return disputes


def _decided(
    layers: Mapping[int, Layer], tree: TagTree, only: Collection[int] | None
) -> dict[int, Standing]:
    """By token."""
    rows = _annotations(layers) if only is None else _annotations(layers, only)
    return {
        token: standing_of(tree, *annotation)
        for sentence, layer, token, *annotation in rows
        if layer == layers[sentence]
    }


@compiled
def _annotations(sentences: Collection[int], only: Collection[int] = ()) -> QuerySet[Any, Any]:
    rows = current_annotations(sentences)
    fields = ("version", "how", "tag", "shown", "comment", "user__username")
    rows = rows.filter(token__in=only) if only else rows
    return rows.values_list("token__sentence", "layer", "token", *fields)


def _with_decision(word: Word, standing: Standing) -> Word:
    version, by, comment, *look = standing
    state, tag, code = look if standing.state else (word.state, word.tag, word.code)
    return Word(
        word.token, word.form, version, state, tag, code, word.ranked, word.marks, by, comment
    )
