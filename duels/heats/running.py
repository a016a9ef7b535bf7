"""Takes a night from heat to heat. All is in the database, so a restart only delays a step.

A heat needs no timer of its own. Its doors close, and then each board is bound by its clock and
by a short turn.
"""

from datetime import timedelta
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.base.sockets.topics import publish_on_commit
from duels.actions import outages
from duels.actions.settling import settle
from duels.errors import Conflict
from duels.game.rules.formats import PEAKS
from duels.game.rules.match import Status
from duels.heats import drawing
from duels.heats.models import Finish, Member, Night, NightHeat
from duels.models import DuelQuerySet, Freeze, Seat

FEWEST_PLAYERS = 2
WAITS_FOR_PLAYERS = timedelta(hours=1)
FIRST_COUNTDOWN, COUNTDOWN = timedelta(seconds=10), timedelta(seconds=20)
# Boards are given out in the countdown's last seconds, and a crowd's take longer.
LEAD, LEAD_FOR_EACH = timedelta(seconds=3), timedelta(milliseconds=75)
DOORS_OPEN = timedelta(seconds=30)
REOPENS_WITHIN = timedelta(hours=1)


class NotNow(Conflict):
    code = "not_now"


def topic_of(night_id: UUID) -> str:
    return f"night.{night_id}"


def announce_on_commit(night: Night) -> None:
    publish_on_commit(topic_of(night.id), {})


def lock_night(night_id: UUID) -> Night:
    return Night.objects.select_for_update(no_key=True).find(night_id)


def due() -> QuerySet[Night]:
    """Those that are on, or that two are there for. An empty lobby is left to `abandoned`."""
    present = Member.objects.present().filter(night=OuterRef("pk")).values("night")
    is_ready = Exists(present.annotate(count=Count("pk")).filter(count__gte=FEWEST_PLAYERS))
    return Night.objects.filter(
        _has_begun() | is_ready, ended_at=None, starts_at__lte=timezone.now()
    )


def abandoned() -> QuerySet[Night]:
    long_ago = timezone.now() - WAITS_FOR_PLAYERS
    return Night.objects.filter(~_has_begun(), ended_at=None, starts_at__lte=long_ago)


def _has_begun() -> Exists:
    return Exists(NightHeat.objects.filter(night=OuterRef("pk")))


def advance(night: Night) -> bool:
    """Whether a heat or the night ended. The caller holds the night's lock, as for all below."""
    if night.ended_at:
        return False
    if not (heat := night.latest_heat()):
        _begin_when_ready(night)
    elif heat.is_over:  # The one after it was deleted, with the seed key.
        _end(night)
    elif heat.has_started and _are_doors_shut(night, heat) and _are_all_done(heat):
        drawing.end(heat)
        was_played = heat.finishes.exists()
        if was_played and heat.number < night.heat_count:
            _count_down(night, heat.number + 1)
            return True
        if not was_played and heat.number == 1:
            _back_to_lobby(night, heat)
        else:
            _end(night)
    return night.ended_at is not None


def start_early(night: Night) -> bool:
    """Whether it was still in its lobby."""
    if night.ended_at or night.latest_heat():
        return False
    if night.members.playing().count() < FEWEST_PLAYERS:
        raise NotNow(
            _("A night needs %(fewest)s players. Send its link round.") % {"fewest": FEWEST_PLAYERS}
        )
    _count_down(night, 1)
    return True


def may_take_back_start(night: Night) -> bool:
    heat = None if night.ended_at else night.latest_heat()
    is_early = timezone.now() < night.planned_at
    return bool(heat and is_early and heat.number == 1 and not heat.duels.exists())


def take_back_start(night: Night) -> None:
    if not (may_take_back_start(night) and (heat := night.latest_heat())):
        raise NotNow(
            _("It is too late for that: the race has begun, or the night's time has come.")
        )
    _back_to_lobby(night, heat)


def cut_short(night: Night) -> None:
    """A heat that is on counts as its boards stand, and is the last."""
    heat = night.latest_heat()
    if heat and not heat.is_over and _has_moves(heat):
        night.heat_count, heat.doors_close_at = heat.number, None
        night.save(update_fields=["heat_count"])
        heat.save(update_fields=["doors_close_at"])
        _freeze(heat.duels.all(), Freeze.END)
        announce_on_commit(night)
        return
    if heat and not heat.is_over:
        _call_off(heat)
    _end(night)


def may_reopen(night: Night) -> bool:
    """One that was ended with heats still to play."""
    if not night.ended_at:
        return night.heat_count < night.planned_heats
    if Night.objects.filter(code=night.code, planned_at=night.planned_at, ended_at=None).exists():
        return False  # Its week has been planned again.
    heat = night.latest_heat()
    until = (night.ended_at if heat else night.planned_at) + REOPENS_WITHIN
    return timezone.now() < until and (not heat or heat.number < night.planned_heats)


def reopen(night: Night) -> None:
    if not may_reopen(night):
        raise NotNow(_("That night has no race left to play, or ended over an hour ago."))
    heat, had_ended = night.latest_heat(), night.ended_at
    night.ended_at, night.heat_count = None, night.planned_heats
    night.starts_at = night.starts_at if heat else night.planned_at
    night.save(update_fields=["ended_at", "heat_count", "starts_at"])
    if heat and had_ended:
        _count_down(night, heat.number + 1)
    announce_on_commit(night)


def freeze_board_of(night: Night, player: Player, cause: str = "") -> None:
    if heat := night.latest_heat():
        _freeze(heat.duels.filter(seats__player=player), cause)
    announce_on_commit(night)


def _freeze(duels: DuelQuerySet, cause: str) -> None:
    for duel in duels.unfinished().locked():
        if duel.match.is_playing(0):
            duel.scribe.leave(0, Status.EXPIRED)
            settle(duel)
            duel.seats.update(frozen_by=cause)


def _has_moves(heat: NightHeat) -> bool:
    return any(duel.match.seats[0].board.round for duel in heat.duels.locked())


def _call_off(heat: NightHeat) -> None:
    _freeze(heat.duels.all(), Freeze.END)
    drawing.end(heat)
    heat.delete()


def _back_to_lobby(night: Night, first: NightHeat) -> None:
    """Nobody came to its first heat, or its start was taken back."""
    _call_off(first)
    night.starts_at = night.planned_at
    night.save(update_fields=["starts_at"])
    night.members.update(seen_at=None)
    announce_on_commit(night)


def _begin_when_ready(night: Night) -> None:
    late_by = timezone.now() - night.starts_at
    if late_by >= WAITS_FOR_PLAYERS:
        _end(night)
    elif late_by >= timedelta(0) and night.members.present().count() >= FEWEST_PLAYERS:
        _count_down(night, 1)


def _count_down(night: Night, number: int) -> None:
    for_crowd = timedelta(seconds=(LEAD_FOR_EACH * night.members.playing().count()).seconds)
    starts_at = timezone.now() + (FIRST_COUNTDOWN if number == 1 else COUNTDOWN) + for_crowd
    night.heats.create(
        number=number,
        starts_at=starts_at,
        lead=LEAD + for_crowd,
        doors_close_at=starts_at + DOORS_OPEN,
        **drawing.draw(PEAKS[night.goal_of(number)].rules),
    )
    if number == 1:
        night.starts_at = timezone.now()
        night.save(update_fields=["starts_at"])
    announce_on_commit(night)


def _are_doors_shut(night: Night, heat: NightHeat) -> bool:
    if not (closes_at := heat.doors_close_at):
        return True
    now = timezone.now()
    if not _is_anyone_awaited(night, heat):
        heat.doors_close_at = None
    elif outages.was_down_between(closes_at - DOORS_OPEN, min(now, closes_at)):
        heat.doors_close_at = now + DOORS_OPEN
    elif now >= closes_at:
        heat.doors_close_at = None
    if heat.doors_close_at != closes_at:
        heat.save(update_fields=["doors_close_at"])
    return heat.doors_close_at is None


def _is_anyone_awaited(night: Night, heat: NightHeat) -> bool:
    """Anyone may still come while others play. Once they are done, only those who are about."""
    entered = Seat.objects.filter(duel__heat=heat, player__isnull=False).values("player")
    missing = night.members.playing().filter(joined_at__lte=heat.starts_at)
    missing = missing.exclude(player__in=entered)
    if entered.exists() and not heat.duels.unfinished().exists():
        last = Finish.objects.filter(member__night=night, heat__nightheat__number=heat.number - 1)
        is_on_the_way = Q(pk__in=last.values("member"))  # From that heat's page.
        missing = missing.filter(is_on_the_way | Q(pk__in=night.members.present()))
    return missing.exists()


def _are_all_done(heat: NightHeat) -> bool:
    return not heat.duels.filter(verified=None).exists()


def _end(night: Night) -> None:
    night.ended_at = timezone.now()
    night.save(update_fields=["ended_at"])
    announce_on_commit(night)
