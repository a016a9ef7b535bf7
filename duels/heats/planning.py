"""Makes a game night, and a weekly one's next."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from arcade.accounts import sanctions
from arcade.accounts.models import Player
from arcade.base.errors import Forbidden
from arcade.base.limits import Limit
from arcade.base.text import one_line
from arcade.discord.models import Channel
from duels.errors import Conflict, InvalidChoice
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
NEW_NIGHTS = Limit("new game nights", 10, 3600)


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
    now, server = timezone.now(), channel and channel.server
    moderates = server and server.is_moderated_by(maker)
    if server and server.excludes(maker):
        raise Forbidden("This server's moderators have excluded you from its games.")
    if server and not (moderates or server.members_make_nights):
        raise Forbidden("In this server, only moderators make game nights.")
    if plan.finalists and not moderates:
        raise Forbidden("A final takes the Manage Server or the Manage Events permission.")
    if plan.finalists and (
        plan.is_weekly or not FEWEST_FINALISTS <= plan.finalists <= MOST_FINALISTS
    ):
        raise InvalidChoice(
            f"A final is held once, for the top {FEWEST_FINALISTS} to {MOST_FINALISTS}."
        )
    if not 1 <= plan.heats <= MOST_HEATS:
        raise InvalidChoice(f"A night has 1 to {MOST_HEATS} heats.")
    if len(one_line(plan.title)) > LONGEST_TITLE:
        raise InvalidChoice(f"A night's title has at most {LONGEST_TITLE} characters.")
    if plan.starts_at and not now - timedelta(minutes=1) <= plan.starts_at <= now + FURTHEST_AHEAD:
        raise InvalidChoice(f"A night starts between now and {FURTHEST_AHEAD.days} days ahead.")
    most = MOST_PENDING_FOR_MODERATORS if moderates else MOST_PENDING
    if (pending := Night.objects.filter(maker=maker, ended_at=None).count()) >= most:
        raise TooManyNights(f"You have {pending} nights to come. End one first, on its page.")
    if server and server.added_itself:
        in_server = Night.objects.filter(channel__server=server, ended_at=None).count()
        if in_server >= MOST_PENDING_IN_A_GUEST_SERVER:
            raise TooManyNights(f"This server has {in_server} nights to come, which is its most.")


def check_is_human(player: Player) -> None:
    if player.is_agent:
        raise Forbidden("Game nights are for people.")


def set_weekly(night: Night, is_weekly: bool) -> None:
    """The caller holds the night's lock."""
    pending = Night.objects.filter(code=night.code, ended_at=None)
    if is_weekly and (night.final_of or not night.channel or list(pending) != [night]):
        raise Conflict("Only a server's next night can repeat, and no final can.")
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
    unplayed = 0 if ended.members.filter(points__gt=0).exists() else ended.weeks_unplayed + 1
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
    return _schedule(night, next(at for at in weeks if at > timezone.now()))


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
        raise Conflict(f"{night.final_of:%B} already has its final.")
