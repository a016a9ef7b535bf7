"""Takes a night from heat to heat. All is in the database, so a restart only delays a step.

A heat needs no timer of its own. Its doors close, and then each board is bound by its clock and
by a short turn.
"""

from datetime import timedelta
from uuid import UUID

from django.db.models import OuterRef, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from arcade.base.sockets.topics import publish_on_commit
from duels.actions import outages
from duels.actions.playing import leave
from duels.actions.settling import settle
from duels.game.rules.formats import PEAKS
from duels.game.rules.match import Status
from duels.heats import drawing
from duels.heats.models import Finish, Member, Night, NightHeat
from duels.models import DuelQuerySet, Seat

FEWEST_PLAYERS = 2
WAITS_FOR_PLAYERS = timedelta(hours=1)
FIRST_COUNTDOWN, COUNTDOWN = timedelta(seconds=10), timedelta(seconds=20)
DOORS_OPEN = timedelta(seconds=30)


def topic_of(night_id: UUID) -> str:
    return f"night.{night_id}"


def announce_on_commit(night: Night) -> None:
    publish_on_commit(topic_of(night.id), {})


def lock_night(night_id: UUID) -> Night:
    return Night.objects.select_for_update(no_key=True).find(night_id)


def advance(night: Night) -> bool:
    """Whether it gave points or ended. The caller holds the night's lock."""
    if night.ended_at:
        return False
    if not (heat := night.latest_heat()):
        _begin_when_ready(night)
    elif heat.is_over:  # The one after it was deleted, with the seed key.
        _end(night)
    elif heat.has_started and _are_doors_shut(night, heat) and _are_all_done(heat):
        if _score(heat) and heat.number < night.heat_count:
            count_down(night, heat.number + 1)
            return True
        _end(night)
    return night.ended_at is not None


def count_down(night: Night, number: int) -> None:
    starts_at = timezone.now() + (FIRST_COUNTDOWN if number == 1 else COUNTDOWN)
    night.heats.create(
        number=number,
        starts_at=starts_at,
        doors_close_at=starts_at + DOORS_OPEN,
        **drawing.draw(PEAKS[night.goal_of(number)].rules),
    )
    if number == 1:
        night.starts_at = timezone.now()
        night.save(update_fields=["starts_at"])
    announce_on_commit(night)


def cut_short(night: Night) -> None:
    """A heat that is on counts as its boards stand, and is the last."""
    heat = night.latest_heat()
    if heat and heat.duels.exists():
        night.heat_count, heat.doors_close_at = heat.number, None
        night.save(update_fields=["heat_count"])
        heat.save(update_fields=["doors_close_at"])
        freeze(heat.duels.all())
        announce_on_commit(night)
        return
    if heat:
        heat.delete()
    _end(night)


def freeze(duels: DuelQuerySet) -> None:
    for duel in duels.unfinished().locked():
        if duel.match.is_playing(0):
            leave(duel, 0, Status.EXPIRED)
            settle(duel)


def _begin_when_ready(night: Night) -> None:
    late_by = timezone.now() - night.starts_at
    if late_by >= timedelta(0) and night.members.filter(removed=False).count() >= FEWEST_PLAYERS:
        count_down(night, 1)
    elif late_by >= WAITS_FOR_PLAYERS:
        _end(night)


def _are_doors_shut(night: Night, heat: NightHeat) -> bool:
    if not (due := heat.doors_close_at):
        return True
    now, expected = timezone.now(), night.members.filter(removed=False)
    entered = Seat.objects.filter(duel__heat=heat, player__isnull=False).values("player")
    missing = expected.filter(joined_at__lte=heat.starts_at).exclude(player__in=entered)
    if not missing.exists():
        heat.doors_close_at = None
    elif outages.was_down_between(due - DOORS_OPEN, min(now, due)):
        heat.doors_close_at = now + DOORS_OPEN
    elif now >= due:
        heat.doors_close_at = None
    if heat.doors_close_at != due:
        heat.save(update_fields=["doors_close_at"])
    return heat.doors_close_at is None


def _are_all_done(heat: NightHeat) -> bool:
    return not heat.duels.filter(verified=None).exists()


def _score(heat: NightHeat) -> bool:
    """False if nobody played."""
    drawing.end(heat)
    finishes = list(heat.finishes.shown())
    give_points(heat, finishes)
    return bool(finishes)


def give_points(heat: NightHeat, field: list[Finish]) -> None:
    """A point for playing, and one for each player beaten, in place of any that the heat gave."""
    points: dict[int, int] = {}
    for from_last, finish in enumerate(sorted(field, key=lambda each: each.merit), start=1):
        finish.points = points.setdefault(finish.merit, from_last)
    heat.finishes.update(points=None)
    heat.finishes.bulk_update(field, ["points"])
    own = Finish.objects.filter(member=OuterRef("pk")).values("member")
    total = own.annotate(total=Sum("points")).values("total")
    Member.objects.filter(finishes__heat=heat).update(points=Coalesce(Subquery(total), 0))


def _end(night: Night) -> None:
    night.ended_at = timezone.now()
    night.save(update_fields=["ended_at"])
    announce_on_commit(night)
