import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from duels.models import Duel
from duels.review.fields import CompressedJSONField


class Study(models.Model):
    """What is worked out once from a journal: an ended duel's, or one opened from a file.

    An import has no duel, and nothing outside this app reads it, so it can reach no board.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    duel = models.OneToOneField(Duel, models.CASCADE, null=True, related_name="study")
    created_at = models.DateTimeField(default=timezone.now)
    story = CompressedJSONField(null=True)  # The summary, and the timeline less a duel's moves.
    opinion = CompressedJSONField(null=True)  # The engine's.
    coach_due_at = models.DateTimeField(null=True, db_index=True)  # Set while there is none.
    imported = models.BinaryField(null=True)  # Gzipped lines: the bundle's cover, then its events.

    def __str__(self) -> str:
        return f"Study of duel {self.duel_id}" if self.duel_id else "Imported bundle"


class Timing(models.Model):
    """How long a move took, by a browser's own account. Nothing vouches for it."""

    MOST_A_REPORT = 50

    duel = models.ForeignKey(Duel, models.CASCADE, related_name="+", db_index=False)
    seat = models.PositiveSmallIntegerField()
    round = models.PositiveSmallIntegerField()
    think_ms = models.PositiveIntegerField()
    reply_ms = models.PositiveIntegerField()
    received_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint("duel", "seat", "round", name="one_timing_a_move")]

    def __str__(self) -> str:
        return f"Timing of round {self.round}"


class Job(models.Model):
    """Work that a request has handed to a worker, and for a few minutes its outcome. See `jobs`."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    work = models.CharField(max_length=100)  # The dotted path of a function.
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    duel = models.ForeignKey(Duel, models.CASCADE, null=True, related_name="+")
    imported = models.ForeignKey(Study, models.CASCADE, null=True, related_name="+")
    given = models.BinaryField(default=b"")

    is_taken = models.BooleanField(default=False)
    heard_at = models.DateTimeField(default=timezone.now)
    stage = models.CharField(max_length=40, blank=True)
    share = models.FloatField(default=0)  # Of the stage.

    status = models.PositiveSmallIntegerField(null=True)  # The reply's, once there is one.
    reply = models.TextField(blank=True)  # JSON, unless there is a zip.
    zip_name = models.CharField(max_length=64, blank=True)

    def __str__(self) -> str:
        return f"Job {self.pk}"


class JobChunk(models.Model):
    """A piece of a job's zip, so that no process need hold the whole."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Chunk {self.pk}"
