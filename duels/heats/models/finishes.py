from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q, Value
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.accounts.visibility import nameless, withheld
from arcade.base.text import joined
from arcade.discord.models import Exclusion, Server
from duels.game.rules.formats import BoardStatus
from duels.heats.models.nights import Member
from duels.models import Duel, Heat
from duels.outcomes import feat

NO_REASON = "No reason given"


class FinishQuerySet(models.QuerySet["Finish"]):
    def standing(self, server_id: str | None = None) -> Self:
        """Those that no measure keeps off a server's leaderboard, or else the World's, best first.
        A night's answer to its own server wherever they are shown."""
        rows = self.filter(awards__server=server_id) if server_id else self
        rows = rows.alias(here=Coalesce("member__night__channel__server", Value(server_id)))
        rulings = Ruling.objects.filter(finish=OuterRef("pk"), server=OuterRef("here"))
        exclusions = Exclusion.objects.filter(server=OuterRef("here"))
        return rows.filter(
            Q(held_for="") | Q(allowed=True) | Exists(rulings.filter(stands=True)),
            ~Exists(rulings.filter(stands=False)),
            ~Exists(exclusions.filter(player=OuterRef("player"))),
            ~Exists(exclusions.filter(finishes=OuterRef("pk"))),
            ~withheld("player"),
            ~Q(member__removed=True),
            struck_because="",
        ).order_by("-merit", "pk")

    def awaiting_host(self) -> Self:
        """Held or reported. A night's server has the last word on its own."""
        held = Finish.objects.filter(held_for__gt="", allowed=False).values("pk")
        reported = Report.objects.filter(host_has_looked=False).values("finish")
        doubted = self.filter(pk__in=held.union(reported), struck_because="")
        return doubted.exclude(member__isnull=False, rulings__isnull=False)


class Finish(models.Model):
    """Where an entrant's board ended, as the verifier replayed it. A heat's outlives the duel and,
    without a name, its player's account. One with no heat is a counted game's, and goes with both.
    """

    class Doubt(models.TextChoices):
        COPIED = "copied", "its moves repeat those of an earlier entry"
        FAST = "fast", "its moves came faster than a hand can play"

    heat = models.ForeignKey(
        Heat, models.CASCADE, null=True, related_name="finishes", db_index=False
    )
    player = models.ForeignKey(
        Player, models.SET_NULL, null=True, related_name="finishes", db_index=False
    )
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="finishes")
    duel = models.OneToOneField(Duel, models.SET_NULL, null=True, related_name="finish")
    merit = models.BigIntegerField()  # The format's order, as one number: the greater wins.
    ending = models.CharField(max_length=12)
    moves = models.PositiveIntegerField()
    score = models.PositiveIntegerField()
    seconds = models.FloatField(null=True)  # From its first move to its last.
    climb = models.CharField(max_length=20)  # See `results.climb_of`.
    points = models.PositiveSmallIntegerField(null=True)  # At a night. See `seasons.counting`.
    # How many it had beaten whose rows went with their accounts, as they did up to 0.3.0.
    lost_below = models.PositiveSmallIntegerField(default=0)
    held_for = models.CharField(max_length=6, choices=Doubt, blank=True)
    copy_of = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    # The exclusions that its player was under when they were erased, which still keep it out.
    exclusions = models.ManyToManyField(Exclusion, "finishes")
    allowed = models.BooleanField(
        default=False, help_text="It takes its place though it was held or reported."
    )
    struck_because = models.CharField(
        max_length=200, blank=True, help_text="Give a reason to strike it. Clear it to restore it."
    )

    objects = FinishQuerySet.as_manager()

    class Meta:
        verbose_name = "daily, heat or counted result"
        constraints = [models.UniqueConstraint("heat", "player", name="one_finish_a_heat")]
        indexes = [
            models.Index("heat", models.F("merit").desc(), name="finishes_in_order"),
            models.Index("heat", condition=Q(held_for__gt=""), name="finishes_held"),
            # A player may have thousands of counted games, which have no heat.
            models.Index("player", "heat", models.F("merit").desc(), name="finishes_of_a_player"),
        ]

    def __str__(self) -> str:
        return feat(self.ending, self.moves, self.score, self.heat.goal if self.heat else None)

    @property
    def entrant(self) -> Player:
        return self.player or nameless()

    @property
    def name(self) -> str:
        return (self.member or self.entrant).name

    @property
    def is_held(self) -> bool:
        return bool(self.held_for) and not self.allowed

    @property
    def original(self) -> "Finish | None":
        """The run that it repeats, if that is on its leaderboard."""
        return Finish.objects.standing().filter(pk=self.copy_of_id or 0).first()

    @property
    def is_summit(self) -> bool:
        return self.ending == BoardStatus.SUMMIT

    @property
    def replay_url(self) -> str:
        return f"/duels/{self.duel_id}/replay" if self.duel and self.duel.is_public else ""

    @property
    def board_url(self) -> str:
        if self.member:
            return self.member.night.get_absolute_url()
        return f"/daily/{self.heat.day}" if self.heat else "/leaderboards?ladder=endless"

    @property
    def why_unplaced(self) -> str:
        """For its own player, when its leaderboard does not show it."""
        member, rulings = self.member, self.rulings.values_list("stands", flat=True)
        if self.struck_because:
            return _("This site's hosts have disqualified it.")
        if member and not Member.objects.allowed().filter(pk=member.pk).exists():
            return _("You have been removed from this night.")
        if member and False in rulings:
            return _("The server's moderators have disqualified it.")
        if not self.is_held:
            return ""
        if True in rulings:
            then = _("Your server's moderators have allowed it on their own leaderboard.")
        elif member and not member.night.channel_id:
            then = _("It takes its place if this site's host allows it.")
        else:
            then = _(
                "It takes its place if a moderator of your server, or this site's host allows it."
            )
        return joined(self.why_held, then)

    @property
    def why_held(self) -> str:
        if self.held_for == self.Doubt.COPIED:
            return _("It is held for a check, since its moves repeat those of an earlier game.")
        return _("It is held for a check, since its moves came faster than a hand can play.")


class Opening(models.Model):
    """Who first played one long line of moves in a heat. See `fair_play`. It goes with the heat's
    end, and not with an account, or erasing that would clear the way for a copy."""

    heat = models.ForeignKey(Heat, models.CASCADE, related_name="+", db_index=False)
    mark = models.CharField(max_length=64)
    played_at = models.DateTimeField()
    finish = models.ForeignKey(Finish, models.SET_NULL, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("heat", "mark", name="one_opening")]

    def __str__(self) -> str:
        return self.mark


class Ruling(models.Model):
    """A server's moderators have struck a result, or let it stand."""

    finish = models.ForeignKey(Finish, models.CASCADE, related_name="rulings", db_index=False)
    server = models.ForeignKey(Server, models.CASCADE, related_name="rulings")
    stands = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint("finish", "server", name="one_ruling")]

    def __str__(self) -> str:
        return _("Allowed") if self.stands else _("Disqualified")


class Report(models.Model):
    """A player asks the host, and the moderators of any server that both are in, for a look."""

    finish = models.ForeignKey(Finish, models.CASCADE, related_name="reports", db_index=False)
    reporter = models.ForeignKey(Player, models.CASCADE, related_name="reports")
    reason = models.CharField(max_length=200)
    made_at = models.DateTimeField(default=timezone.now, db_index=True)
    host_has_looked = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("finish", "reporter", name="reported_once")]

    def __str__(self) -> str:
        return self.reason
