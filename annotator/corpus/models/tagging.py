"""What people and the machine say about tokens."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotator.accounts.models import User
from annotator.corpus.models.log import Action
from annotator.corpus.models.text import Sentence, Token
from annotator.tagsets.models import Tag


class Layer(models.IntegerChoices):
    MAIN = 0, _("main")
    SECOND = 1, _("second")
    ADJUDICATION = 2, _("adjudication")


class How(models.IntegerChoices):
    TYPED = 0, _("chosen")
    ACCEPTED = 1, _("accepted")
    PROPAGATED = 2, _("applied in bulk")
    IMPORTED = 3, _("imported")
    # These two carry no tag. A deferred word is finished for now; a cleared one is not.
    DEFERRED = 4, _("deferred")
    CLEARED = 5, _("cleared")


class Annotation(models.Model):
    """A person's decision. Nothing but `current` ever changes: a later version supersedes it."""

    token = models.ForeignKey(Token, models.DO_NOTHING, related_name="annotations", db_index=False)
    layer = models.SmallIntegerField(choices=Layer, db_default=Layer.MAIN)
    # From 1, by token and layer.
    version = models.IntegerField(db_default=1)
    current = models.BooleanField(db_default=True)
    tag = models.ForeignKey(Tag, models.DO_NOTHING, null=True, related_name="+", db_index=False)
    how = models.SmallIntegerField(choices=How)
    # The suggestion that was showing.
    shown = models.ForeignKey(Tag, models.DO_NOTHING, null=True, related_name="+", db_index=False)
    comment = models.TextField(db_default="")
    # Whose decision it is. After an undo, that is not always who made the action.
    user = models.ForeignKey(User, models.DO_NOTHING, null=True, related_name="+", db_index=False)
    action = models.ForeignKey(Action, models.DO_NOTHING, related_name="annotations")
    # Made by an undo: the version that it brings back, or 0 for the time before any.
    restores = models.IntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["token", "layer", "version"], name="one_annotation_a_version"
            )
        ]
        indexes = [
            models.Index(fields=["id"], condition=models.Q(how=How.DEFERRED), name="deferrals")
        ]

    @property
    def original_version(self) -> int:
        return self.version if self.restores is None else self.restores


class Suggestion(models.Model):
    """The machine's ranked tags for one sentence's tokens. See annotator.corpus.suggestions."""

    sentence = models.OneToOneField(
        Sentence, models.DO_NOTHING, primary_key=True, related_name="suggestion"
    )
    revision = models.IntegerField()
    words = models.JSONField()
    # Someone else's pre-tags, from a file. They are what a round corrects, and are never renewed.
    imported = models.BooleanField(db_default=False)


class LexiconEntry(models.Model):
    """A tag that an imported lexicon allows for a form. It helps the tagger, and is not gold."""

    # None in a bare word list.
    tag = models.ForeignKey(Tag, models.DO_NOTHING, null=True, related_name="+", db_index=False)
    form = models.TextField()
    imported_by = models.ForeignKey(Action, models.DO_NOTHING, related_name="lexicon")
