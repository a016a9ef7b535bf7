"""Makes a game night, and a weekly one's next."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from arcade.accounts import sanctions
from arcade.accounts.models import Player
from arcade.base.english import english
from arcade.base.errors import Forbidden, InvalidChoice
from arcade.base.limits import Limit
from arcade.base.text import joined, one_line
from arcade.discord.models import Channel, Server
from duels.errors import Conflict
from duels.heats.models import Night
from duels.heats.models.nights import new_code
from duels.models import last_day_of_month

DEFAULT_HEATS, MOST_HEATS = 5, 10
LONGEST_TITLE = 60
MOST_PENDING, MOST_PENDING_FOR_MODERATORS = 3, 10
MOST_PENDING_IN_A_GUEST_SERVER = 10  # One that added itself.
FEWEST_FINALISTS, MOST_FINALISTS = 2, 16
MOST_WEEKS_UNPLAYED = 4
TIME_TO_GATHER = timedelta(minutes=5)
REMINDS_BEFORE = timedelta(minutes=10)
FURTHEST_AHEAD = timedelta(days=30)
FINAL_MAY_FOLLOW_BY = timedelta(days=7)
NEW_NIGHTS = Limit(english("new game nights"), 10, 3600)


class TooManyNights(Conflict):
    code = "too_many_nights"


@dataclass(frozen=True)
class Plan:
    starts_at: datetime | None = None  # A weekly night keeps to the clock of this one's zone.
    heats: int = DEFAULT_HEATS
    goal: int | None = None
    title: str = ""
    is_weekly: bool = False
    finalists: int = 0


@transaction.atomic
def make(maker: Player, plan: Plan = Plan(), channel: Channel | None = None) -> Night:
    check(maker, plan, channel)
    NEW_NIGHTS.spend(maker.pk)
    starts_at = plan.starts_at or timezone.now() + TIME_TO_GATHER
    while Night.objects.filter(code=(code := new_code())).exists():
        pass
    night = Night(
        code=code,
        title=one_line(plan.title),
        maker=maker,
        channel=channel,
        takes_guests=channel is None,
        planned_heats=plan.heats,
        goal=plan.goal,
        finalists=plan.finalists,
        time_zone=str(starts_at.tzinfo) if channel else "",
        weekly_at=starts_at.time() if plan.is_weekly else None,
    )
    if plan.finalists:
        night.final_of = last_day_of_month((starts_at - FINAL_MAY_FOLLOW_BY).date())
    check_is_only_final(night)
    return _schedule(night, starts_at)


@transaction.atomic
def check(maker: Player, plan: Plan, channel: Channel | None) -> None:
    check_is_human(sanctions.lock(maker))  # So that their nights are counted one at a time.
    now, server = timezone.now(), channel.server if channel else None
    moderates = server and server.is_moderated_by(maker)
    if server:
        server.check_admits(maker)
    how = _("With Manage Server or Manage Events, first type /2048-mod in a text channel.")
    if server and not (moderates or server.members_make_nights):
        raise Forbidden(joined(_("In this server, only moderators make game nights."), how))
    if plan.finalists and not moderates:
        raise Forbidden(joined(_("Only a moderator can make a final."), how))
    if plan.finalists and (
        plan.is_weekly or not FEWEST_FINALISTS <= plan.finalists <= MOST_FINALISTS
    ):
        raise InvalidChoice(
            _("A final is held once, for the top %(fewest)s to %(most)s.")
            % {"fewest": FEWEST_FINALISTS, "most": MOST_FINALISTS}
        )
    if not 1 <= plan.heats <= MOST_HEATS:
        raise InvalidChoice(_("A night has 1 to %(most)s races.") % {"most": MOST_HEATS})
    if len(one_line(plan.title)) > LONGEST_TITLE:
        raise InvalidChoice(
            _("A night's title has at most %(most)s characters.") % {"most": LONGEST_TITLE}
        )
    if plan.starts_at and not now - timedelta(minutes=1) <= plan.starts_at <= now + FURTHEST_AHEAD:
        raise InvalidChoice(
            _("A night starts between now and %(days)s days ahead.") % {"days": FURTHEST_AHEAD.days}
        )
    check_room(maker, server)


def check_room(player: Player, server: Server | None) -> None:
    """For one more night to come, whether they make it or reopen it."""
    moderates = server and server.is_moderated_by(player)
    most = MOST_PENDING_FOR_MODERATORS if moderates else MOST_PENDING
    to_come = Night.objects.filter(ended_at=None)
    if (count := to_come.filter(maker=player).count()) >= most:
        refusal = ngettext(
            "You have %(count)s night to come. End one first, on its page.",
            "You have %(count)s nights to come. End one first, on its page.",
            count,
        )
        raise TooManyNights(refusal % {"count": count})
    count = to_come.filter(channel__server=server).count() if server and server.added_itself else 0
    if count >= MOST_PENDING_IN_A_GUEST_SERVER:
        refusal = ngettext(
            "This server has %(count)s night to come, which is its most.",
            "This server has %(count)s nights to come, which is its most.",
            count,
        )
        raise TooManyNights(refusal % {"count": count})


def check_is_human(player: Player) -> None:
    if player.is_agent:
        raise Forbidden(_("Game nights are for people."))


def set_weekly(night: Night, is_weekly: bool) -> None:
    """The caller holds the night's lock."""
    if is_weekly and (night.final_of or night.ended_at or not night.channel):
        raise Conflict(_("Only a server's next night can repeat, and no final can."))
    if is_weekly and Night.objects.filter(code=night.code, weekly_at__isnull=False).exists():
        raise Conflict(_("Another week of this night is weekly already."))
    night.time_zone = night.time_zone or (night.server and night.server.time_zone) or "UTC"
    local = night.planned_at.astimezone(ZoneInfo(night.time_zone))
    night.weekly_at = (night.weekly_at or local.time()) if is_weekly else None
    night.save(update_fields=["weekly_at", "time_zone"])


def plan_next(ended: Night) -> Night | None:
    """The caller holds its lock. A weekly night that nobody comes to any more stops by itself."""
    if (hour := ended.weekly_at) is None:
        return None
    ended.weekly_at = None
    ended.save(update_fields=["weekly_at"])
    unplayed = 0 if ended.was_played else ended.weeks_unplayed + 1
    is_welcome = ended.channel and ended.channel.is_approved and not ended.is_maker_out
    if unplayed >= MOST_WEEKS_UNPLAYED or not is_welcome:
        return None
    zone = ZoneInfo(ended.time_zone)
    last = datetime.combine(ended.planned_at.astimezone(zone), hour, zone)
    weeks = (last + timedelta(weeks=number) for number in count(1))
    kept = ("code", "title", "maker", "channel", "takes_guests", "planned_heats", "goal")
    night = Night(
        **{name: getattr(ended, name) for name in kept},
        weekly_at=hour,
        time_zone=ended.time_zone,
        weeks_unplayed=unplayed,
    )
    reopened = Night.objects.filter(code=ended.code, ended_at=None)
    free = (at for at in weeks if at > timezone.now() and not reopened.filter(planned_at=at))
    return _schedule(night, next(free))


def _schedule(night: Night, starts_at: datetime) -> Night:
    night.starts_at = night.planned_at = starts_at
    night.heat_count = night.planned_heats
    if night.channel and starts_at - timezone.now() > REMINDS_BEFORE + TIME_TO_GATHER:
        night.remind_at = starts_at - REMINDS_BEFORE
    night.save(force_insert=True)
    return night


def check_is_only_final(night: Night) -> None:
    if not night.final_of:
        return
    finals = Night.objects.filter(channel__server=night.server, final_of=night.final_of)
    finals = finals.exclude(pk=night.pk)
    if finals.filter(ended_at=None).exists() or finals.filter(members__points__gt=0).exists():
        raise Conflict(
            _("%(month)s already has its final.") % {"month": date_format(night.final_of, "F")}
        )
