from datetime import datetime, timedelta

from django.core.validators import MaxValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise
from solo.models import SingletonModel

MOST_DAYS = 32_767  # All that PostgreSQL's column holds. SQLite's has no bound of its own.
NIGHTLY_HOUR = 3


def days(
    verbose_name: StrOrPromise, default: int | None, help_text: str
) -> models.PositiveSmallIntegerField:
    return models.PositiveSmallIntegerField(
        verbose_name,
        default=default,
        null=True,
        blank=True,
        help_text=help_text,
        validators=[MaxValueValidator(MOST_DAYS)],
    )


class RetentionPolicy(SingletonModel):
    """How many days to keep each kind. Nothing is deleted until it is applied or scheduled."""

    guest_duels = days(gettext_lazy("guest duels"), 30, "Ended duels that only guests played.")
    practice_duels = days(
        gettext_lazy("other duels"), 180, "Any other ended duel that is on no leaderboard."
    )
    idle_guests = days(
        gettext_lazy("idle guests"),
        90,
        "Since they last played, once they have no duel or night to come left.",
    )
    nights = days(
        gettext_lazy("game nights"),
        None,
        "Their podiums. A season keeps the points that they gave.",
    )
    seasons = days(
        gettext_lazy("seasons"), None, "A server's months and champions, from each month's end."
    )
    reports = days(
        gettext_lazy("reports"), 90, "What players said of a result. A ruling on it stays."
    )
    server_logs = days(
        gettext_lazy("servers' logs"), 365, "What their moderators did. Exclusions stay."
    )
    solo_games = days(
        gettext_lazy("solo games"),
        180,
        "Ended games of agents, and casual ones of people, other than each player's bests.",
    )
    browser_timing = days(
        gettext_lazy("browser timing"), 30, "What players chose to record of their pace."
    )
    chat = days(gettext_lazy("chat"), 90, "Blocks World's chat.")
    change_log = days(
        gettext_lazy("the world's change log"), 365, "Bounds the time-lapse, and rollbacks."
    )
    nightly = models.BooleanField("apply every night, at 03:00 UTC", default=False)
    saved_at = models.DateTimeField(auto_now=True)

    class Meta:
        verbose_name = "retention policy"

    def __str__(self) -> str:
        return "Retention policy"

    @classmethod
    def kinds(cls) -> dict[str, StrOrPromise]:
        periods = (each for each in cls._meta.fields if isinstance(each, models.SmallIntegerField))
        return {each.name: each.verbose_name for each in periods}

    def periods(self) -> list[tuple[str, int | None]]:
        return [(str(label), getattr(self, name)) for name, label in self.kinds().items()]

    @property
    def next_run_at(self) -> datetime | None:
        """Tonight's hour, even once it has passed, unless the policy was saved after it."""
        if not self.nightly:
            return None
        tonight = timezone.now().replace(hour=NIGHTLY_HOUR, minute=0, second=0, microsecond=0)
        is_spent = self.saved_at >= tonight or RetentionRun.objects.filter(night=tonight).exists()
        return tonight + timedelta(days=1) if is_spent else tonight


class Release(models.Model):
    """The one that last migrated this database. Older ones read it, so it never changes shape."""

    name = models.CharField(max_length=40)

    def __str__(self) -> str:
        return self.name


class RetentionRun(models.Model):
    """One application of the policy, or one erasure. It is both the log and the to-do list."""

    class Status(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        STOPPED = "stopped"

    started_by = models.CharField(max_length=100)
    started_at = models.DateTimeField(default=timezone.now)
    night = models.DateField(null=True, unique=True)  # Set by the schedule, to run once a night.
    status = models.CharField(max_length=8, choices=Status, default=Status.RUNNING)
    days = models.JSONField()  # By kind, as they stood at the start.
    deleted = models.JSONField(default=dict)  # By kind, so far.
    reached = models.JSONField(default=dict)  # By kind of duel: how far through time it has looked.
    worked_at = models.DateTimeField("last batch", default=timezone.now)

    def __str__(self) -> str:
        return f"Run {self.pk}"
