from django.db import models
from django.utils import timezone


class JevPace(models.Model):
    """One row, whose lock lets all workers share one pace and one set of caps."""

    next_slot_at = models.DateTimeField(default=timezone.now)
    held_until = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return "Jev's pace"


class JevUsage(models.Model):
    SITE = 0

    day = models.DateField()
    account = models.BigIntegerField()  # SITE, or a player's: see `budget`.
    requests = models.PositiveIntegerField(default=0)
    # Kept for the site alone. Requests beyond `metered_requests` used an unknown number of tokens.
    metered_requests = models.PositiveIntegerField(default=0)
    input_tokens = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("day", "account", name="one_usage_a_day")]

    def __str__(self) -> str:
        return f"Jev's use on {self.day}"
