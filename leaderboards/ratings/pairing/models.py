from django.db import models

from arcade.accounts.models import Player
from duels.models import Duel


class Door(models.Model):
    """A pool's row to lock, so that its players are seated in turn: two taps make one duel."""

    kind = models.CharField(primary_key=True, max_length=8)

    def __str__(self) -> str:
        return self.kind


class Recording(models.Model):
    """A run against the engine, on offer to others in its pool. The row goes with the offer."""

    duel = models.OneToOneField(Duel, models.CASCADE, primary_key=True, related_name="+")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    directions = models.TextField()  # Their first letters.
    races_left = models.PositiveSmallIntegerField()
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Recording {self.pk}"
