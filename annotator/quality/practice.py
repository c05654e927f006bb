"""Practice on existing gold. It writes no annotation, so it cannot change gold or a figure."""

import random
from collections import Counter, deque
from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, OuterRef, QuerySet, Subquery, Value
from django.utils.translation import gettext as _

from annotator.accounts.models import User
from annotator.corpus.models import Token
from annotator.corpus.reading import tokens_of
from annotator.corpus.visibility import visible_sentences
from annotator.errors import Refusal
from annotator.projects.models import Member, Project
from annotator.quality.models import Answer, Attempt, Exercise
from annotator.rounds.portions import PORTION_WORDS
from annotator.tagsets.tree import TagTree
from annotator.workflow.saving import Saved, tag_for
from annotator.workflow.writes import Write

_TRIES_FOR_A_TAG = 30


class Marked(NamedTuple):
    form: str
    # None if the word was left blank.
    tag: int | None
    gold: int
    right: bool


def exercises(project: Project) -> QuerySet[Exercise]:
    """Those whose sentence is still all gold, in the order in which they are done."""
    return project.exercises.filter(_is_all_gold(project)).order_by("pk")


def to_do(member: Member) -> QuerySet[Exercise]:
    done = Attempt.objects.filter(user=member.user, handed_in=True).values("exercise")
    return exercises(member.project).exclude(pk__in=done)


def add_portion(lead: Member) -> None:
    """Add a portion's worth of gold sentences, drawn so that as many tags as may be occur."""
    project = lead.project
    taken = project.exercises.values_list("sentence", flat=True)
    chosen: dict[int, int] = {}
    for sentence, words in _drawn(project, set(taken)):
        chosen[sentence] = words
        if sum(chosen.values()) >= PORTION_WORDS:
            break
    with transaction.atomic():
        project.lock()
        shortest_first = sorted(chosen.keys() - set(taken.all()), key=chosen.__getitem__)
        if not shortest_first:
            raise Refusal(_("There are no more gold sentences to practise on. Tag or import some."))
        Exercise.objects.bulk_create(
            Exercise(project=project, sentence_id=pk) for pk in shortest_first
        )
        summary = f"Added {len(shortest_first)} sentences to the practice portion."
        project.actions.create(user=lead.user, kind="practice", details={"summary": summary})


@transaction.atomic
def save_answers(member: Member, write: Write) -> Saved:
    """The grid's protocol, without conflicts: nobody else writes a person's answers."""
    project = member.project
    project.lock()
    own = Answer.objects.filter(attempt__user=member.user, attempt__exercise__project=project)
    if own.filter(key=write.id).exists():
        return Saved([], [])
    if write.recut:
        raise Refusal(_("The words of a practice sentence cannot be changed."))
    tree = TagTree.of(project)
    tags = {edit.token: tag_for(project, tree, edit.tag) for edit in write.edits}
    for answer in own.filter(key=write.undoes) if write.undoes else ():
        earlier = own.filter(token=answer.token_id, pk__lt=answer.pk).order_by("pk").last()
        tags[answer.token_id] = earlier.tag_id if earlier else None
    waiting = {exercise.sentence_id: exercise for exercise in to_do(member)}
    words = Token.objects.filter(pk__in=tags, sentence__in=waiting, retired_by=None)
    sentences = dict(words.values_list("pk", "sentence"))
    if len(sentences) < len(tags):
        raise Refusal(_("That sentence is no longer open for practice. Reload the page."))
    for token, sentence in sentences.items():
        attempt, _new = waiting[sentence].attempts.get_or_create(user=member.user)
        attempt.answers.create(token_id=token, tag_id=tags[token], key=write.id)
    return Saved([], [])


@transaction.atomic
def hand_in(member: Member, exercise: Exercise) -> None:
    member.project.lock()
    exercise.attempts.update_or_create(user=member.user, defaults={"handed_in": True})


def answers(user: User, sentences: Collection[int]) -> dict[int, int | None]:
    """The person's last tag for each token."""
    rows = Answer.objects.filter(attempt__user=user, attempt__exercise__sentence__in=sentences)
    return dict(rows.order_by("pk").values_list("token", "tag"))


def marks(project: Project, user: User, tree: TagTree) -> dict[int, list[Marked]]:
    """For each sentence that the person has handed in, its words against the gold as it is now."""
    done = exercises(project).filter(attempts__user=user, attempts__handed_in=True)
    sentences = list(done.values_list("sentence", flat=True))
    given = answers(user, sentences)
    return {
        sentence: [_mark(form, given.get(token), gold, tree) for token, form, gold in words]
        for sentence, words in tokens_of(sentences, "id", "form", "gold").items()
    }


def mistakes(marked: Collection[list[Marked]], tree: TagTree) -> Counter[tuple[str, str]]:
    return Counter(
        (tree.code(word.tag), tree.code(word.gold))
        for words in marked
        for word in words
        if word.tag and not word.right
    )


def _mark(form: str, tag: int | None, gold: int, tree: TagTree) -> Marked:
    """An answer may go deeper than the gold does, but must reach the working level if it does."""
    gold = tree.at_level(gold, tree.working_level)
    return Marked(form, tag, gold, tag is not None and gold in tree.lineage(tag))


def _is_all_gold(project: Project) -> Subquery:
    """Of the `sentence` of an outer row. For an EXISTS, PostgreSQL would list every such one."""
    gold = visible_sentences(project).filter(gold_words=F("words"), words__gt=0)
    return Subquery(gold.filter(pk=OuterRef("sentence")).values(yes=Value(True)))


def _drawn(project: Project, taken: set[int]) -> Iterator[tuple[int, int]]:
    """A sentence and its length for each tag in turn, round and round."""
    tags = list(project.tags.filter(count__gt=0).order_by("count").values_list("pk", flat=True))
    # The commonest tag's words span the gold.
    ids = Token.objects.filter(gold__in=tags[-1:]).order_by("pk").values_list("pk", flat=True)
    first, last = ids.first() or 0, ids.last() or 0
    tokens = Token.objects.annotate(fit=_is_all_gold(project)).order_by("pk")
    rows = tokens.values_list("sentence", "sentence__words", "fit")
    random.shuffle(tags)
    queues = deque(_sentences_with(rows, tag, random.randint(first, last), taken) for tag in tags)
    while queues:
        queue = queues.popleft()
        if sentence := next(queue, None):
            yield sentence
            queues.append(queue)


def _sentences_with(
    rows: "QuerySet[Token, tuple[int, int, bool]]", tag: int, place: int, taken: set[int]
) -> Iterator[tuple[int, int]]:
    """Those near a place, and those at the start, each found by one seek in an index."""
    for start in (place, 0):
        near = dict.fromkeys(rows.filter(gold=tag, pk__gte=start)[:_TRIES_FOR_A_TAG])
        yield from ((pk, words) for pk, words, fit in near if fit and pk not in taken)
