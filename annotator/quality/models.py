from django.db import models

from annotator.accounts.models import User
from annotator.corpus.models import Action, Document, Sentence, Token
from annotator.projects.models import Project
from annotator.rounds.models import Round
from annotator.tagsets.models import Tag


class Summary(models.Model):
    """Written once, after a round has closed, together with its scores and its last efforts."""

    round = models.OneToOneField(Round, models.CASCADE, primary_key=True, related_name="summary")
    # annotator.rounds.figures.Figures for each level, down to the round's working level.
    levels = models.JSONField()


class TagScore(models.Model):
    """How many of a closed round's scored words had this pre-tag and this gold."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="+")
    known = models.BooleanField()
    pretag = models.ForeignKey(Tag, models.DO_NOTHING, related_name="+", db_index=False)
    gold = models.ForeignKey(Tag, models.DO_NOTHING, related_name="+", db_index=False)
    words = models.IntegerField()


class DocumentScore(models.Model):
    """One document's part of a closed round's figures, at one level."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="+")
    document = models.ForeignKey(Document, models.DO_NOTHING, related_name="+", db_index=False)
    level = models.SmallIntegerField()
    known_right = models.IntegerField(default=0)
    known_wrong = models.IntegerField(default=0)
    unknown_right = models.IntegerField(default=0)
    unknown_wrong = models.IntegerField(default=0)
    blind_right = models.IntegerField(default=0)
    blind_wrong = models.IntegerField(default=0)


class Effort(models.Model):
    """One person's work in one round."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="+")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    words = models.IntegerField(default=0)
    # Of those, the ones that had a suggestion showing, and the ones that were given another tag.
    suggested = models.IntegerField(default=0)
    corrections = models.IntegerField(default=0)
    seconds = models.FloatField(default=0)


class _Pair(models.Model):
    """Words that got this tag from one person, and that tag from another."""

    one = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    other = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    ones_tag = models.ForeignKey(Tag, models.DO_NOTHING, related_name="+", db_index=False)
    others_tag = models.ForeignKey(Tag, models.DO_NOTHING, related_name="+", db_index=False)
    # Either of them had a suggestion showing.
    suggested = models.BooleanField()

    class Meta:
        abstract = True


class Pairing(_Pair):
    """Those of an open round."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="+")
    words = models.IntegerField()


class PairTotal(_Pair):
    """Those of all closed rounds together, so that more rounds make no page slower."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    count = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "one", "other", "ones_tag", "others_tag", "suggested"],
                name="one_pair_total",
            )
        ]


class Finding(models.Model):
    """A word whose gold looks wrong. Each search replaces them all, likeliest first by id."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="findings")
    token = models.ForeignKey(Token, models.DO_NOTHING, related_name="+")
    # The gold that was doubted. Once the word has another, the finding is over.
    tag = models.ForeignKey(Tag, models.DO_NOTHING, related_name="+", db_index=False)
    rival = models.ForeignKey(Tag, models.DO_NOTHING, related_name="+", db_index=False)
    # taggers.error_finding.Evidence
    evidence = models.JSONField()


class Verdict(models.Model):
    """A lead looked at a finding and left the word with this gold. It outlasts every search."""

    token = models.ForeignKey(Token, models.DO_NOTHING, related_name="+")
    tag = models.ForeignKey(Tag, models.DO_NOTHING, related_name="+", db_index=False)
    # The last action that made, undid or redid it.
    action = models.ForeignKey(Action, models.CASCADE, related_name="+")
    undone = models.BooleanField(default=False)


class Exercise(models.Model):
    """A sentence of the project's practice portion."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="exercises")
    sentence = models.ForeignKey(Sentence, models.DO_NOTHING, related_name="+")


class Attempt(models.Model):
    """One person's go at an exercise. Once it is handed in, its answers no longer change."""

    exercise = models.ForeignKey(Exercise, models.CASCADE, related_name="attempts")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    handed_in = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["exercise", "user"], name="one_attempt")]


class Answer(models.Model):
    """A tag given in practice. The last one for a word stands.

    It is no annotation: a layer holds one decision for a word, and each person needs their own.
    """

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="answers")
    token = models.ForeignKey(Token, models.DO_NOTHING, related_name="+")
    tag = models.ForeignKey(Tag, models.DO_NOTHING, null=True, related_name="+", db_index=False)
    # The id of the write that brought it.
    key = models.UUIDField(db_index=True)
