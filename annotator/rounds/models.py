from django.db import models
from django.urls import reverse

from annotator.accounts.models import User
from annotator.corpus.models import Layer, Sentence, Token
from annotator.projects.models import BatchChoice, Project
from annotator.tagsets.models import Tag

SEED = 0


class Round(models.Model):
    """One turn of the loop. Number 0 is the seed, which has no pre-tags and so no figures."""

    class State(models.TextChoices):
        PREPARING = "preparing"
        OPEN = "open"
        CLOSED = "closed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="rounds")
    number = models.PositiveIntegerField()
    state = models.CharField(max_length=10, choices=State)

    opened_at = models.DateTimeField(null=True)
    batch_choice = models.CharField(max_length=12, choices=BatchChoice, default=BatchChoice.ORDER)
    doubt_first = models.BooleanField(default=False)
    tagger = models.CharField(max_length=40, blank=True)
    encoder = models.TextField(blank=True)
    model = models.FileField(blank=True, max_length=200)
    # The last action in the log when the gold was read for training.
    trained_through = models.BigIntegerField(default=0)
    trained_words = models.IntegerField(default=0)
    lexicon_size = models.IntegerField(default=0)
    # The tag level of the pre-tags. If the project works higher up when it closes, that level.
    level = models.PositiveSmallIntegerField(null=True)

    closed_at = models.DateTimeField(null=True)
    corpus_size = models.IntegerField(default=0)
    # annotator.rounds.figures.Segmentation, where the machine cut any of the words.
    segmentation = models.JSONField(default=dict)
    tag_tree = models.JSONField(default=dict)
    # annotator.rounds.figures.Figures at the round's level, worked out from the snapshot alone.
    figures = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_round")]

    @property
    def is_seed(self) -> bool:
        return self.number == SEED


class Outcome(models.IntegerChoices):
    UNCHECKED = 0
    GOLD = 1
    DEFERRED = 2
    DISPUTED = 3
    RECUT = 4


class RoundWord(models.Model):
    """A word that had no gold when its round opened. Written then, and once more at closing."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="words", db_index=False)
    token = models.ForeignKey(Token, models.DO_NOTHING, related_name="round_words")
    pretag = models.ForeignKey(Tag, models.DO_NOTHING, related_name="+", db_index=False)
    probability = models.FloatField()
    known = models.BooleanField()
    # Its sentence was tagged without suggestions.
    blind = models.BooleanField(db_default=False)
    machine_cut = models.BooleanField(db_default=False)
    # Drawn for the audit of a doubt-first round: the machine's tag for it at that time.
    audited = models.ForeignKey(Tag, models.DO_NOTHING, null=True, related_name="+", db_index=False)
    gold = models.ForeignKey(Tag, models.DO_NOTHING, null=True, related_name="+", db_index=False)
    outcome = models.SmallIntegerField(choices=Outcome, db_default=Outcome.UNCHECKED)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "token"], name="one_round_word")]


class Portion(models.Model):
    """A share of a round, which one person works on at a time.

    One that two people tag has a twin with the same number, in the second layer.
    """

    round = models.ForeignKey(Round, models.CASCADE, related_name="portions")
    number = models.PositiveIntegerField()
    layer = models.SmallIntegerField(choices=Layer, default=Layer.MAIN)
    assignee = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # Everyone who has held it. They may still save in its layer, and are never dealt its twin.
    holders = models.ManyToManyField(User, related_name="+")
    words = models.IntegerField()
    # In finished sentences.
    finished_words = models.IntegerField(default=0)
    # A lead's comments. The portion stays unfinished until its holder hands it in again.
    sent_back = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "number", "layer"], name="one_portion")
        ]

    def get_absolute_url(self) -> str:
        return reverse("portion", args=[self.round.project.slug, self.pk])

    @property
    def is_finished(self) -> bool:
        return self.finished_words >= self.words and not self.sent_back


class Place(models.Model):
    """A sentence's place in a portion."""

    portion = models.ForeignKey(Portion, models.CASCADE, related_name="places")
    sentence = models.ForeignKey(Sentence, models.DO_NOTHING, related_name="places")
    finished = models.BooleanField(db_default=False)
