from django.core.files.storage import default_storage
from django.db import models
from django.utils.translation import gettext

from annotator.accounts.models import User
from annotator.projects.models import Project


class Lane(models.TextChoices):
    """Each lane has its own worker, so that slow work never holds up quicker work."""

    QUICK = "quick"
    SLOW = "slow"
    IDLE = "idle"


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    ACTIVE = (State.QUEUED, State.RUNNING)

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    task = models.CharField(max_length=200)
    arguments = models.JSONField(default=dict)
    lane = models.CharField(max_length=8, choices=Lane)
    # In English, and translated when shown.
    title = models.CharField(max_length=200)
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED)
    progress = models.FloatField(default=0)
    # What came of it, or why it failed.
    message = models.TextField(blank=True)
    # A run may write to this row only while it is the latest one.
    runs = models.PositiveIntegerField(default=0)
    interruptions = models.PositiveIntegerField(default=0)
    # A queued job waits for this time, if it is set.
    not_before = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    # When the running task last showed that it is alive, or when it ended.
    seen_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["state", "lane"], name="job_by_state"),
            models.Index(fields=["project", "state"], name="job_by_project"),
        ]

    @property
    def label(self) -> str:
        return gettext(self.title)

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    def delete_uploads(self) -> None:
        """A task's `uploads` argument pairs each file's name in storage with its own name."""
        for stored_name, _name in self.arguments.get("uploads", ()):
            default_storage.delete(stored_name)
