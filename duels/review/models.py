import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from arcade.accounts.models import Player
from duels.models import Duel
from duels.review.fields import CompressedJSONField


class StudyQuerySet(models.QuerySet["Study"]):
    def bundles(self) -> "StudyQuerySet":
        return self.filter(duel=None, game=None)


class Study(models.Model):
    """What is worked out once from a game: a duel, a bundle opened from a file, or a game record.

    A bundle has no duel, and nothing outside this app reads it, so it can reach no board.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    duel = models.OneToOneField(Duel, models.CASCADE, null=True, related_name="study")
    game = models.OneToOneField("solo2048.Game", models.CASCADE, null=True, related_name="study")
    created_at = models.DateTimeField(default=timezone.now)
    story = CompressedJSONField(null=True)  # The summary, and the timeline less a duel's moves.
    opinion = CompressedJSONField(null=True)  # The engine's.
    early_opinion = CompressedJSONField(null=True)  # Of a board that was done before its duel.
    coach_due_at = models.DateTimeField(null=True, db_index=True)  # Set while it is in the queue.
    awaited_since = models.DateTimeField(null=True)
    imported = models.BinaryField(null=True)  # Gzipped lines: the bundle's cover, then its events.

    # Of a game record, which its player may take back and play on.
    revision = models.CharField(max_length=16, blank=True)  # The one that `opinion` is of.
    is_dealt = models.BooleanField(default=False)  # To its player's deck and trend.

    objects = StudyQuerySet.as_manager()

    def __str__(self) -> str:
        if self.game_id:
            return f"Study of game {self.game_id}"
        return f"Study of duel {self.duel_id}" if self.duel_id else "Imported bundle"


class Card(models.Model):
    """One of a player's mistakes, to try again. See `deck`.

    It outlives its game, unless that was `opened` from a file, and so may be somebody else's.
    """

    player = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="cards", db_index=False
    )
    opened = models.ForeignKey("solo2048.Game", models.CASCADE, null=True, related_name="+")
    format = models.CharField(max_length=12)
    mistake = CompressedJSONField()  # As in the coach's review.
    made_at = models.DateTimeField()
    streak = models.PositiveSmallIntegerField(default=0)  # Times running that it was mended.
    due_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index("player", "made_at", name="cards_of_a_player")]

    def __str__(self) -> str:
        return f"Card {self.pk}"


class Climb(models.Model):
    """How well a person played one game. It outlives that game as a `Card` does. See `climbs`."""

    player = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="climbs", db_index=False
    )
    opened = models.ForeignKey("solo2048.Game", models.CASCADE, null=True, related_name="+")
    ended_at = models.DateTimeField(db_index=True)
    is_ordinary = models.BooleanField(default=False)  # Or else it was a race to 8192.
    reached_summit = models.BooleanField()  # In an ordinary game, 2048.
    accuracy = models.FloatField()
    close_calls = models.PositiveSmallIntegerField()
    agreed = models.PositiveSmallIntegerField()  # With `master`, of those.
    median_move_ms = models.PositiveIntegerField(null=True)

    class Meta:
        indexes = [models.Index("player", "ended_at", name="climbs_of_a_player")]

    def __str__(self) -> str:
        return f"Climb {self.pk}"


class Timing(models.Model):
    """How long a move took, by a browser's own account. Nothing vouches for it."""

    MOST_A_REPORT = 50

    duel = models.ForeignKey(Duel, models.CASCADE, related_name="+", db_index=False)
    seat = models.PositiveSmallIntegerField()
    round = models.PositiveIntegerField()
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
    language = models.CharField(max_length=20, default="en")  # The request's, and so the reply's.

    is_taken = models.BooleanField(default=False)
    heard_at = models.DateTimeField(default=timezone.now)
    stage = models.CharField(max_length=40, blank=True)  # Marked with `english`, with no values.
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


class LikeMaster(Player):
    """Gives staff's list of them a page of its own."""

    class Meta:
        proxy = True
        default_permissions = ["view"]
        verbose_name = "player like master"
        verbose_name_plural = "Players like master"
