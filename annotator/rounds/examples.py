"""Between a project's rows and a tagger's records. To a tagger, a tag is its id as a string."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models import Max, Sum

from annotator.corpus.models import LexiconEntry, Sentence, Tally
from annotator.corpus.reading import annotations_by, in_order, tokens_of
from annotator.corpus.suggestions import SentenceSuggestions, Suggested
from annotator.corpus.visibility import visible_sentences
from annotator.database.bulk import chunks
from annotator.projects.models import Project
from annotator.rounds.models import Round
from annotator.rounds.pool import next_sentences
from annotator.tagsets.tree import TagTree
from taggers import records
from taggers.base import Tagger

# As much as the default tagger reads.
UNTAGGED_WORDS = 30_000


class Example(NamedTuple):
    id: int
    revision: int
    sentence: records.Sentence


def last_action(project: Project) -> int:
    """Read this before the gold, and whatever is changed meanwhile is learnt again later."""
    last: int = project.actions.aggregate(last=Max("pk", default=0))["last"]
    return last


def words_to_learn(project: Project) -> int:
    """How many words `all_gold` has tags for. A blind sentence is kept back until it is whole."""
    sealed = Sentence.objects.filter(
        sealed=True, places__portion__round__in=project.rounds.filter(state=Round.State.OPEN)
    )
    kept_back: int = sealed.aggregate(words=Sum("gold_words", default=0))["words"]
    return Tally.of(project).gold_words - kept_back


def all_gold(project: Project, tree: TagTree) -> list[records.Sentence]:
    """Every sentence that has any gold. Its other words are undecided, and teach nothing."""
    labels = labels_of(tree)
    gold = []
    for page in in_order(project, visible_sentences(project).filter(gold_words__gt=0)):
        tokens = tokens_of([row.id for row in page], "form", "gold")
        gold += [_record(tokens[row.id], labels) for row in page]
    return gold


def examples(sentences: Collection[int], tree: TagTree) -> list[Example]:
    """The sentences as they stand. The revision is read first, so it is never too new."""
    revisions: dict[int, int] = {}
    for chunk in chunks(sentences):
        revisions.update(Sentence.objects.filter(pk__in=chunk).values_list("pk", "revision"))
    labels = labels_of(tree)
    tokens = tokens_of(sentences, "form", "gold")
    return [Example(pk, revisions[pk], _record(tokens[pk], labels)) for pk in sentences]


def tagged_between(project: Project, tree: TagTree, after: int, through: int) -> list[Example]:
    """The sentences with gold that these actions tagged. Not imports', which may be millions."""
    actions = project.actions.filter(pk__gt=after, pk__lte=through).exclude(kind="import")
    with_gold = visible_sentences(project).filter(gold_words__gt=0).values_list("pk", flat=True)
    touched = sorted({sentence for (sentence,) in annotations_by(actions, "token__sentence")})
    return examples([pk for ids in chunks(touched) for pk in with_gold.filter(pk__in=ids)], tree)


def resources(project: Project, tree: TagTree, *, with_text: bool) -> records.Resources:
    nodes = [node for node, _depth in tree.walk() if node.level <= tree.working_level]
    untagged = next_sentences(project, UNTAGGED_WORDS) if with_text else []
    lexicon = defaultdict(list)
    if with_text:
        entries = LexiconEntry.objects.filter(
            imported_by__project=project,
            imported_by__staged=False,
            imported_by__undone_by=None,
            tag__isnull=False,
        )
        for form, tag in entries.values_list("form", "tag"):
            lexicon[form].append(str(tree.at_level(tag, tree.working_level)))
    return records.Resources(
        lexicon=lexicon,
        affixes=project.language.affixes,
        nouns=frozenset(map(str, project.tags.filter(upos="NOUN").values_list("pk", flat=True))),
        parents={str(n.id): str(tree.parent(n.id)) for n in nodes if n.parent_id},
        underspecified=frozenset(
            str(n.id) for n in nodes if tree.is_underspecified(n.id, tree.working_level)
        ),
        compound_parts={
            str(n.id): [str(tree.resolve(p)) for p in n.parts] for n in nodes if n.parts
        },
        open_classes=frozenset(str(n.id) for n in nodes if n.open_class),
        untagged=[
            [form for (form,) in tokens]
            for tokens in tokens_of([sentence.id for sentence in untagged], "form").values()
        ],
    )


def suggest(tagger: Tagger, batch: Sequence[Example]) -> dict[int, SentenceSuggestions]:
    ranked = tagger.suggest([example.sentence for example in batch])
    return {
        example.id: SentenceSuggestions(
            example.revision,
            [
                Suggested([*map(int, tags)], [round(p, 3) for p in shares], tagger.knows(form))
                for form, (tags, shares) in zip(example.sentence.forms, words, strict=True)
            ],
        )
        for example, words in zip(batch, ranked, strict=True)
    }


def labels_of(tree: TagTree) -> dict[int, str]:
    return {tag: str(tree.at_level(tag, tree.working_level)) for tag in tree.nodes}


def _record(tokens: Sequence[tuple[str, int]], labels: dict[int, str]) -> records.Sentence:
    return records.Sentence([form for form, _ in tokens], [labels.get(tag) for _, tag in tokens])
