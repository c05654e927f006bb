"""Counts that are kept with every change, so that no page has to count a corpus."""

from django.db import models

from annotator.corpus.models.text import WordType
from annotator.database.bulk import add_to_counts
from annotator.projects.models import Project
from annotator.tagsets.models import Tag


class Tally(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    words = models.IntegerField(default=0)
    gold_words = models.IntegerField(default=0)
    last_sentence_number = models.IntegerField(default=0)

    @classmethod
    def of(cls, project: Project) -> "Tally":
        return cls.objects.get(pk=project.pk)

    @classmethod
    def add(cls, project: Project, **amounts: int) -> None:
        for column, amount in amounts.items():
            add_to_counts(cls, {project.pk: amount} if amount else {}, column)


class Usage(models.Model):
    """How often a word has a tag in the gold. The tag may since have been merged."""

    word_type = models.ForeignKey(
        WordType, models.DO_NOTHING, related_name="usages", db_index=False
    )
    tag = models.ForeignKey(Tag, models.DO_NOTHING, related_name="usages", db_index=False)
    count = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["word_type", "tag"], name="one_usage")]
        indexes = [models.Index(fields=["tag", "count", "word_type"], name="usage_by_tag")]
