from dataclasses import asdict

from django.db import models

from annotator.projects.models import Project
from taggers.comparison.results import Comparison


class LastComparison(models.Model):
    """Tags go by the codes that they had at the time."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    made_at = models.DateTimeField(auto_now=True)
    # All the project's gold at the time, to tell how much has come since.
    gold_words = models.IntegerField()
    figures = models.JSONField()

    @classmethod
    def keep(cls, project: Project, gold_words: int, comparison: Comparison) -> None:
        values = {"gold_words": gold_words, "figures": asdict(comparison)}
        cls.objects.update_or_create(project=project, defaults=values)
