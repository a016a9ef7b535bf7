from django.db import models
from django.utils import timezone

from arcade.accounts.models import Player
from duels.models import Duel


class Door(models.Model):
    """A pool's row to lock, so that people who come together are seated in turn, and so meet."""

    kind = models.CharField(primary_key=True, max_length=8)

    def __str__(self) -> str:
        return self.kind


class OpenRun(models.Model):
    """A rated duel whose second seat is free. The row goes when the seat is taken."""

    duel = models.OneToOneField(Duel, models.CASCADE, primary_key=True, related_name="+")
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    pool = models.CharField(max_length=8)
    rating = models.FloatField()  # The player's, when they opened it.
    opened_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        indexes = [models.Index("pool", "rating", "opened_at", name="run_by_rating")]

    def __str__(self) -> str:
        return f"Open run {self.pk}"
