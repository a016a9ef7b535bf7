import re
import secrets
import uuid
from datetime import UTC, date, datetime, timedelta
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from arcade.accounts.models import Player
from arcade.accounts.visibility import is_withheld, nameless, withheld
from arcade.base.errors import NotFound
from arcade.discord.models import Channel, Server, excluded
from duels.game.rules.formats import PEAKS
from duels.models import Heat

CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # None that is misread across a room.
CODE_LENGTH = 6
CODE_OUTLASTS = timedelta(days=7)  # It is short enough to guess, so it opens no older podium.
PRESENT_FOR = timedelta(seconds=15)


def new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


def plain_name(final_of: date | None) -> str:
    """Of a night with no title to show."""
    if final_of:
        return _("%(month)s's final") % {"month": date_format(final_of, "F")}
    return _("Game night")


class NightQuerySet(models.QuerySet["Night"]):
    def find(self, night_id: uuid.UUID) -> "Night":
        if night := self.filter(pk=night_id).first():
            return night
        raise NotFound(_("There is no such game night. Check that its link is whole."))

    def by_code(self, typed: str) -> "Night | None":
        """A weekly night keeps its code, which leads to the next: see also `onward_code`."""
        if not (parts := re.fullmatch(r"(\w+)(?:-([0-9]{1,10}))?", typed.strip().lower())):
            return None
        since = datetime.fromtimestamp(int(parts[2] or 0), UTC)
        nights = self.filter(code=parts[1], planned_at__gte=since).order_by("planned_at")
        lately = nights.filter(ended_at__gt=timezone.now() - CODE_OUTLASTS)
        return nights.filter(ended_at=None).first() or lately.last()

    def upcoming_for(self, player: Player) -> Self:
        """Those that they made or joined, and their servers', soonest first."""
        joined = Member.objects.playing().filter(player=player).values("night")
        servers = Server.objects.of(player)
        theirs = Q(maker=player) | Q(pk__in=joined) | Q(channel__server__in=servers)
        return self.filter(theirs, ended_at=None).order_by("starts_at")


class Night(models.Model):
    """A few heats, whose places earn points. Its row lock comes before any duel's."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    code = models.CharField(max_length=CODE_LENGTH, default=new_code, db_index=True)
    title = models.CharField(max_length=60, blank=True)  # Its maker's words: show `name`.
    maker = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    channel = models.ForeignKey(Channel, models.SET_NULL, null=True, related_name="+")
    takes_guests = models.BooleanField()
    heat_count = models.PositiveSmallIntegerField()
    goal = models.PositiveSmallIntegerField(null=True)  # Of every heat. With none, they climb.
    starts_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    # What starting early, and ending early, change. So both can be undone.
    planned_at = models.DateTimeField(default=timezone.now)
    planned_heats = models.PositiveSmallIntegerField(default=1)
    remind_at = models.DateTimeField(null=True)  # None once that is done.

    # Only the latest of a weekly night has its hour, by the clock of its zone.
    weekly_at = models.TimeField(null=True)
    time_zone = models.CharField(max_length=40, blank=True)
    weeks_unplayed = models.PositiveSmallIntegerField(default=0)

    final_of = models.DateField(null=True)  # The last day of a season.
    finalists = models.PositiveSmallIntegerField(default=0)

    objects = NightQuerySet.as_manager()

    class Meta:
        indexes = [models.Index("ended_at", "starts_at", name="night_by_time")]

    def __str__(self) -> str:
        # Translators: "j F Y" and its like are formats of dates: see Django's `date` filter.
        day = date_format(self.starts_at, _("j F Y"))
        return _("Game night of %(day)s") % {"day": day}

    def get_absolute_url(self) -> str:
        return f"/nights/{self.id}"

    @property
    def short_path(self) -> str:
        return f"/n/{self.code}"

    @property
    def onward_code(self) -> str:
        """Leads to this night, and once it is over to a later week's, but never to an earlier."""
        return f"{self.code}-{int(self.planned_at.timestamp())}"

    def next_week(self) -> "Night | None":
        """It is planned only as this one ends."""
        later = Night.objects.filter(code=self.code, planned_at__gt=self.planned_at, ended_at=None)
        return later.order_by("planned_at").first()

    @property
    def repeats(self) -> bool:
        return self.weekly_at is not None and not self.is_maker_out

    @property
    def comes_back(self) -> bool:
        return self.repeats or self.next_week() is not None

    @property
    def server(self) -> Server | None:
        return self.channel.server if self.channel else None

    @property
    def name(self) -> str:
        return self.shown_title or plain_name(self.final_of)

    @property
    def shown_title(self) -> str:
        """It goes out of sight with its maker."""
        return "" if self.title and self.is_maker_out else self.title

    @property
    def is_maker_out(self) -> bool:
        """Hidden, banned or excluded."""
        if not (maker := self.maker):
            return False
        return is_withheld(maker) or bool(self.server and self.server.excludes(maker))

    def is_run_by(self, player: Player | None) -> bool:
        """Its maker, or a moderator of its server."""
        server, is_maker = self.server, player is not None and player.pk == self.maker_id
        if not (server and player):
            return is_maker
        return server.is_moderated_by(player) or (is_maker and not server.excludes(player))

    def goal_of(self, number: int) -> int:
        """A heat's, from 1. A night that climbs skips no peak, and so a short one stops lower."""
        goals = list(PEAKS)
        steps = max(self.planned_heats, len(goals))
        return self.goal or goals[(number - 1) * len(goals) // steps]

    @property
    def races(self) -> str:
        first, last, count = self.goal_of(1), self.goal_of(self.heat_count), self.heat_count
        if first == last:
            races = ngettext("%(count)s race to %(first)s", "%(count)s races to %(first)s", count)
        else:
            races = ngettext(
                "%(count)s race, from %(first)s up to %(last)s",
                "%(count)s races, from %(first)s up to %(last)s",
                count,
            )
        return races % {"count": count, "first": first, "last": last}

    @property
    def was_played(self) -> bool:
        return self.members.filter(points__gt=0).exists()

    def latest_heat(self) -> "NightHeat | None":
        return self.heats.order_by("number").last()


class NightHeat(Heat):
    night = models.ForeignKey(Night, models.CASCADE, related_name="heats", db_index=False)
    number = models.PositiveSmallIntegerField()
    starts_at = models.DateTimeField()  # When its countdown ends.
    lead = models.DurationField(default=timedelta(0))  # Boards are given out this long before.
    doors_close_at = models.DateTimeField(null=True)  # None once nobody else may enter.

    class Meta:
        constraints = [models.UniqueConstraint("night", "number", name="one_heat_a_number")]

    @property
    def has_started(self) -> bool:
        return timezone.now() >= self.starts_at

    @property
    def has_opened(self) -> bool:
        return timezone.now() >= self.starts_at - self.lead


class MemberQuerySet(models.QuerySet["Member"]):
    def allowed(self) -> Self:
        return self.filter(removed=False).exclude(excluded("player", "night__channel__server"))

    def playing(self) -> Self:
        return self.allowed().filter(left=False)

    def present(self) -> Self:
        return self.playing().filter(seen_at__gt=timezone.now() - PRESENT_FOR)

    def seated(self) -> Self:
        """Whoever has left keeps the points that they won."""
        return self.allowed().exclude(left=True, points=0)

    def shown(self) -> Self:
        return self.seated().exclude(withheld("player")).select_related("player")


class Member(models.Model):
    night = models.ForeignKey(Night, models.CASCADE, related_name="members", db_index=False)
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="nights")
    guest_name = models.CharField(max_length=24, blank=True)
    joined_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(null=True)  # On the night's page.
    left = models.BooleanField(default=False)
    removed = models.BooleanField(default=False)
    removed_by_staff = models.BooleanField(default=False)  # Then only staff let them back in.
    points = models.PositiveIntegerField(default=0)  # See `seasons.counting`.

    objects = MemberQuerySet.as_manager()

    class Meta:
        verbose_name = "player at a night"
        verbose_name_plural = "players at nights"
        constraints = [models.UniqueConstraint("night", "player", name="one_place_a_night")]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.guest_name or (self.player or nameless()).name
