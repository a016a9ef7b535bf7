from datetime import UTC, datetime

from django.db import models
from django.utils import timezone

from duels.game.rules import formats


class Heat(models.Model):
    """One sealed seed that many people each play once: a UTC day's, or a game night's."""

    LEVEL = "hard"  # Of the engine, which a classic day's manifest and board name.
    UNTIL_ENDED = datetime(9000, 1, 1, tzinfo=UTC)

    day = models.DateField(null=True, unique=True)
    manifest = models.JSONField()  # Fixed here, so that an upgrade cannot change the commitment.
    commitment = models.CharField(max_length=64)
    sealed_seed = models.CharField(max_length=80)
    ends_at = models.DateTimeField()  # Then its seed and replays open.
    erased_players = models.JSONField(default=list)  # See `daily.remember_before_erasure`.

    def __str__(self) -> str:
        return f"Daily duel of {self.day}" if self.day else f"Heat {self.pk}"

    @property
    def is_over(self) -> bool:
        # A night's heat has no end until it is over, whatever the clock has done since.
        return timezone.now() >= self.ends_at if self.day else self.ends_at < self.UNTIL_ENDED

    @property
    def format(self) -> formats.Format:
        return formats.FORMATS[self.manifest["rules"]]

    @property
    def goal(self) -> int | None:
        return self.format.goal
