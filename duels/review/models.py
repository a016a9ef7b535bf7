import uuid

from django.db import models
from django.utils import timezone

from duels.models import Duel


class Review(models.Model):
    """What is worked out once from a journal: an ended duel's, or one opened from a file.

    An import has no duel, and nothing outside this app reads it, so it can reach no board.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    duel = models.OneToOneField(Duel, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    story = models.JSONField(null=True)  # The summary and the timeline.
    opinion = models.JSONField(null=True)  # The engine's.
    coach_due_at = models.DateTimeField(null=True, db_index=True)  # Set while there is none.
    imported = models.BinaryField(null=True)  # Gzipped lines: the bundle's cover, then its events.

    def __str__(self) -> str:
        return f"Review of duel {self.duel_id}" if self.duel_id else "Imported bundle"


class Timing(models.Model):
    """How long a move took, by a browser's own account. Nothing vouches for it."""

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
