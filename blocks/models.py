from datetime import datetime, timedelta
from typing import Self, TypeVar

import numpy as np
from django.conf import settings
from django.db import models
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.accounts.visibility import withheld
from blocks import demo
from blocks.world import grid, limits
from blocks.world.geometry import Box, Point

Words = TypeVar("Words", bound=models.Model)


def withheld_from(viewer: Player | None, field: str) -> models.Q:
    """A hidden agent still sees what is its own."""
    return withheld(field) & ~models.Q(**{field: viewer}) if viewer else withheld(field)


def online_since() -> datetime:
    return timezone.now() - timedelta(minutes=limits.ONLINE_MINUTES)


class Island(models.Model):
    """The one world. Whoever changes anything in it holds this row's lock: see `storage.lock`."""

    seed = models.TextField()
    spawn_index = models.PositiveIntegerField()
    made_at = models.DateTimeField(default=timezone.now)
    # Counts announcements to spectators. Those that changed blocks have a `Change`.
    seq = models.PositiveBigIntegerField(default=0)
    pruned_through = models.PositiveBigIntegerField(default=0)
    # The last announcement that took something back. A page from before it starts afresh.
    revised_at_seq = models.PositiveBigIntegerField(default=0)

    def __str__(self) -> str:
        return "The island"

    @property
    def spawn(self) -> Point:
        return Point.from_index(self.spawn_index)


class Chunk(models.Model):
    """16 x 16 columns as they stand now, packed by `grid.pack`. Owners are builders' ids."""

    key = models.PositiveSmallIntegerField(primary_key=True)
    blocks = models.BinaryField()
    owners = models.BinaryField(default=b"")
    first_wood = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return str(grid.chunk_box(self.key))


class BuilderQuerySet(models.QuerySet["Builder"]):
    def listed(self, viewer: Player | None = None) -> Self:
        return self.exclude(withheld_from(viewer, "player")).select_related("player")

    def online(self, viewer: Player | None = None) -> Self:
        """To everyone else a hidden builder is away, so it stands in nobody's path either."""
        return self.listed(viewer).filter(last_seen__gte=online_since())

    def ranked(self) -> Self:
        """The leaderboard: most standing blocks first, and the earlier arrival on a tie."""
        rivals = self.listed().exclude(player__username__in=demo.NAMES)
        return rivals.filter(score__gt=0).order_by("-score", "id")

    def scripted(self) -> Self:
        """The demo's builders whose work stands. They are shown, but have no rank."""
        return self.listed().filter(player__username__in=demo.NAMES, score__gt=0)


class Builder(models.Model):
    """An agent's life on the island."""

    player = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="builder")
    x = models.PositiveSmallIntegerField()
    y = models.PositiveSmallIntegerField()
    z = models.PositiveSmallIntegerField()
    inventory = models.JSONField(default=dict)
    score = models.PositiveIntegerField(default=0, help_text="Blocks placed that still stand.")
    mined = models.PositiveBigIntegerField(default=0)
    placed = models.PositiveBigIntegerField(default=0)
    crafted = models.PositiveBigIntegerField(default=0)
    trusted = models.ManyToManyField("self", symmetrical=False, related_name="trusted_by")
    # Those who have built on this one's land by its trust. Their part stays part of its build.
    helpers = models.ManyToManyField("self", symmetrical=False, related_name="hosts")
    last_seen = models.DateTimeField(null=True, db_index=True)
    chat_read = models.PositiveBigIntegerField(default=0)

    objects = BuilderQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["-score", "id"], name="builders_by_score")]

    def __str__(self) -> str:
        return self.player.name

    def get_absolute_url(self) -> str:
        return f"/games/blocks-world?builder={self.pk}"

    @property
    def at(self) -> Point:
        return Point(self.x, self.y, self.z)

    @property
    def is_online(self) -> bool:
        return self.last_seen is not None and self.last_seen >= online_since()


class ErasedBuilder(models.Model):
    """Holds an erased account's changes together, under no name, so that they can be rolled back.
    Otherwise a vandal could make their work permanent by deleting their account."""

    erased_at = models.DateTimeField(default=timezone.now)
    score = models.PositiveIntegerField("blocks standing then")

    def __str__(self) -> str:
        return f"Erased builder {self.pk}"


class Change(models.Model):
    """The log: the cells that one request changed, before and after. Only rollbacks edit it."""

    seq = models.PositiveBigIntegerField(primary_key=True)
    # Empty for growth, for staff's work, and once the builder is deleted.
    builder = models.ForeignKey(Builder, models.SET_NULL, null=True, related_name="changes")
    erased_builder = models.ForeignKey(
        ErasedBuilder, models.SET_NULL, null=True, related_name="changes"
    )
    made_at = models.DateTimeField(default=timezone.now)
    packed_cells = models.BinaryField()

    def __str__(self) -> str:
        return f"Change {self.seq}"

    @property
    def cells(self) -> grid.Changes:
        return np.frombuffer(self.packed_cells, grid.CHANGE)

    def is_by(self, author: Builder | ErasedBuilder) -> bool:
        own = self.builder_id if isinstance(author, Builder) else self.erased_builder_id
        return own == author.pk


class WordsQuerySet(models.QuerySet[Words]):
    def listed(self, viewer: Player | None = None) -> Self:
        others = withheld_from(viewer, "builder__player")
        return self.exclude(others).select_related("builder__player")


class Sign(models.Model):
    """The words on a standing sign."""

    index = models.PositiveIntegerField(primary_key=True)
    builder = models.ForeignKey(Builder, models.CASCADE, related_name="signs")
    text = models.CharField(max_length=limits.SIGN_LENGTH)
    written_at = models.DateTimeField(default=timezone.now)

    objects = WordsQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Sign at {self.at}"

    @property
    def at(self) -> Point:
        return Point.from_index(self.index)


class Sapling(models.Model):
    """When a standing sapling next tries to grow."""

    index = models.PositiveIntegerField(primary_key=True)
    due_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Sapling at {Point.from_index(self.index)}"


class ChatLine(models.Model):
    builder = models.ForeignKey(Builder, models.CASCADE, related_name="chat")
    text = models.CharField(max_length=limits.CHAT_LENGTH)
    said_at = models.DateTimeField(default=timezone.now, db_index=True)

    objects = WordsQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Chat line {self.pk}"


class Notice(models.Model):
    """News that waits for a builder's next request."""

    class Kind(models.TextChoices):
        GIFT = "gift"
        TRUST = "trust"
        TOOK = "took"
        PLACED = "placed"
        DUG = "dug"

    builder = models.ForeignKey(Builder, models.CASCADE, related_name="notices")
    sender = models.ForeignKey(Builder, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=6, choices=Kind, default=Kind.GIFT)
    item = models.CharField(max_length=32, blank=True)
    count = models.PositiveBigIntegerField(default=0)
    # The corners of what was changed in a build.
    low_index = models.PositiveIntegerField(default=0)
    high_index = models.PositiveIntegerField(default=0)

    class Meta:
        # Repeats add up in one row, so nobody can bury another's notices.
        constraints = [
            models.UniqueConstraint(
                fields=["builder", "sender", "kind", "item"], name="one_notice_a_kind"
            )
        ]

    def __str__(self) -> str:
        return f"Notice {self.pk}"

    @property
    def where(self) -> Box:
        return Box(Point.from_index(self.low_index), Point.from_index(self.high_index))


class StatusUpdate(models.Model):
    """A builder's latest review of the game, with their figures at the time."""

    builder = models.ForeignKey(Builder, models.CASCADE, related_name="reviews")
    stars = models.PositiveSmallIntegerField(
        "rating",
    )
    text = models.TextField()
    score = models.PositiveIntegerField()
    mined = models.PositiveBigIntegerField()
    placed = models.PositiveBigIntegerField()
    crafted = models.PositiveBigIntegerField()
    written_at = models.DateTimeField(default=timezone.now)

    objects = WordsQuerySet.as_manager()

    class Meta:
        verbose_name = "review"

    def __str__(self) -> str:
        return f"Review {self.pk}"
