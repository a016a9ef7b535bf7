import uuid
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.accounts.visibility import withheld
from arcade.base.errors import NotFound
from arcade.discord.models import Channel, Server
from duels.game.rules.decision import counted, feat
from duels.game.rules.formats import PEAKS, BoardStatus
from duels.models import Duel, Heat


class NightQuerySet(models.QuerySet["Night"]):
    def find(self, night_id: uuid.UUID) -> "Night":
        if night := self.filter(pk=night_id).first():
            return night
        raise NotFound("There is no such game night. Check that its link is whole.")

    def upcoming_for(self, player: Player) -> Self:
        """Those that they made or joined, and their servers', soonest first."""
        joined = Member.objects.filter(player=player, removed=False).values("night")
        servers = Server.objects.of(player)
        theirs = Q(maker=player) | Q(pk__in=joined) | Q(channel__server__in=servers)
        return self.filter(theirs, ended_at=None).order_by("starts_at")


class Night(models.Model):
    """A few heats, whose places earn points. Its row lock comes before any duel's."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    maker = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    channel = models.ForeignKey(Channel, models.SET_NULL, null=True, related_name="+")
    takes_guests = models.BooleanField()
    heat_count = models.PositiveSmallIntegerField()
    goal = models.PositiveSmallIntegerField(null=True)  # Of every heat. With none, they climb.
    starts_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)

    objects = NightQuerySet.as_manager()

    class Meta:
        indexes = [models.Index("ended_at", "starts_at", name="night_by_time")]

    def __str__(self) -> str:
        return f"Game night of {self.starts_at:%-d %B %Y}"

    def get_absolute_url(self) -> str:
        return f"/nights/{self.id}"

    def goal_of(self, number: int) -> int:
        """A heat's, from 1. A night that climbs skips no peak, and so a short one stops lower."""
        goals = list(PEAKS)
        return self.goal or goals[(number - 1) * len(goals) // max(self.heat_count, len(goals))]

    @property
    def races(self) -> str:
        first, last = self.goal_of(1), self.goal_of(self.heat_count)
        to = f" to {first}" if first == last else f", from {first} up to {last}"
        return counted(self.heat_count, "race") + to

    def latest_heat(self) -> "NightHeat | None":
        return self.heats.order_by("number").last()


class NightHeat(Heat):
    night = models.ForeignKey(Night, models.CASCADE, related_name="heats", db_index=False)
    number = models.PositiveSmallIntegerField()
    starts_at = models.DateTimeField()  # When its countdown ends.
    doors_close_at = models.DateTimeField(null=True)  # None once nobody else may enter.

    class Meta:
        constraints = [models.UniqueConstraint("night", "number", name="one_heat_a_number")]

    @property
    def has_started(self) -> bool:
        return timezone.now() >= self.starts_at


class MemberQuerySet(models.QuerySet["Member"]):
    def shown(self) -> Self:
        return self.filter(removed=False).exclude(withheld("player")).select_related("player")


class Member(models.Model):
    night = models.ForeignKey(Night, models.CASCADE, related_name="members", db_index=False)
    # An idle guest's account goes, and their place stays if it was shown. Erasure deletes both.
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="nights")
    guest_name = models.CharField(max_length=24, blank=True)
    joined_at = models.DateTimeField(default=timezone.now)
    removed = models.BooleanField(default=False)
    points = models.PositiveIntegerField(default=0)

    objects = MemberQuerySet.as_manager()

    class Meta:
        verbose_name = "player at a night"
        verbose_name_plural = "players at nights"
        constraints = [models.UniqueConstraint("night", "player", name="one_place_a_night")]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.guest_name or (self.player.name if self.player else "")


class FinishQuerySet(models.QuerySet["Finish"]):
    def shown(self) -> Self:
        standing = self.filter(struck_because="").exclude(member__removed=True)
        return standing.exclude(withheld("player"))

    def on_board(self) -> Self:
        """A night's keep their places when an idle guest's account goes, and a day's do not."""
        return self.shown().exclude(player=None, member=None)


class Finish(models.Model):
    """Where an entrant's board ended, as the verifier replayed it. It outlives the duel."""

    heat = models.ForeignKey(Heat, models.CASCADE, related_name="finishes", db_index=False)
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="finishes")
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="finishes")
    duel = models.OneToOneField(Duel, models.SET_NULL, null=True, related_name="finish")
    merit = models.BigIntegerField()  # The format's order, as one number: the greater wins.
    ending = models.CharField(max_length=12)
    moves = models.PositiveSmallIntegerField()
    score = models.PositiveIntegerField()
    climb = models.CharField(max_length=20)  # See `results.climb_of`.
    points = models.PositiveSmallIntegerField(null=True)  # At a night, once the heat is over.
    struck_because = models.CharField(
        max_length=200, blank=True, help_text="Give a reason to strike it. Clear it to restore it."
    )

    objects = FinishQuerySet.as_manager()

    class Meta:
        verbose_name = "daily or heat result"
        constraints = [models.UniqueConstraint("heat", "player", name="one_finish_a_heat")]
        indexes = [models.Index("heat", models.F("merit").desc(), name="finishes_in_order")]

    def __str__(self) -> str:
        return feat(self.ending, self.moves, self.score, self.heat.goal)

    @property
    def name(self) -> str:
        entrant = self.member or self.player
        return entrant.name if entrant else ""

    @property
    def is_summit(self) -> bool:
        return self.ending == BoardStatus.SUMMIT

    @property
    def replay_url(self) -> str:
        return f"/duels/{self.duel_id}/replay" if self.duel and self.duel.is_public else ""
