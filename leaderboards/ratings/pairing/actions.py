"""Play anyone. There is no queue: a player takes an open run near their rating, or opens one."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Exists, OuterRef
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.accounts.visibility import is_withheld, withheld
from duels.actions import seating
from duels.game.minds import engine
from duels.game.rules.formats import SUMMIT
from duels.models import Duel, Meeting, Seat
from leaderboards.ratings.ledger import rating_of
from leaderboards.ratings.pairing.models import Door, OpenRun

NEAR = 300  # Rating points, at which the better player wins 85% of the time.
MOST_OPEN_RUNS = 3
MOST_MEETINGS_A_DAY = 5
OPEN_FOR = timedelta(hours=1)
PLAYING_NOW = timedelta(minutes=1)  # Since their last move.


@transaction.atomic
def play_anyone(player: Player) -> Duel:
    """A rated Summit in which the player can move at once. Being seated is final, so one who
    has a board under way gets that again."""
    Door.objects.select_for_update().get_or_create(kind=player.kind)  # Before all other locks.
    if under_way := _board_under_way(player):
        return under_way
    rating, meets_others = rating_of(player), not is_withheld(player)
    while meets_others and (run := _nearest_run(player, rating)):
        if duel := _take(run):
            is_moving = timezone.now() - duel.played_at < PLAYING_NOW
            duel.overlapped = is_moving and duel.match.is_playing(0)
            return seating.seat_player(duel, player)

    duel = seating.open_run(player)
    if not meets_others or OpenRun.objects.filter(player=player).count() >= MOST_OPEN_RUNS:
        return seating.seat_engine(duel, level_nearest(rating))
    OpenRun.objects.create(duel=duel, player=player, pool=player.kind, rating=rating)
    return duel


@transaction.atomic
def hand_to_engine(duel_id: UUID) -> None:
    if (run := OpenRun.objects.filter(pk=duel_id).first()) and (duel := _take(run)):
        rating = rating_of(run.player) if run.player else run.rating
        seating.seat_engine(duel, level_nearest(rating))


def level_nearest(rating: float) -> str:
    ladder = engine.LADDERS[SUMMIT]
    return min(ladder, key=lambda name: abs((ladder[name].rating or 0) - rating))


def _board_under_way(player: Player) -> Duel | None:
    seats = player.seats.filter(ending="", duel__met=Meeting.PAIRED).select_related("duel")
    for seat in seats:
        is_late = seat.duel.match.is_out_of_time(seat.number, timezone.now())
        if seat.duel.accepts_moves_from(seat.number) and not is_late:
            return seat.duel
    return None


def _nearest_run(player: Player, rating: float) -> OpenRun | None:
    """Each side of the rating is one step along an index, however many runs are open."""
    was_interrupted = Exists(Seat.objects.filter(duel=OuterRef("duel"), interrupted=True))
    runs = OpenRun.objects.filter(~was_interrupted, pool=player.kind, player__isnull=False)
    runs = runs.exclude(withheld("player")).exclude(player__in=[player.pk, *_met_enough(player)])
    above = runs.filter(rating__range=(rating, rating + NEAR)).order_by("rating", "opened_at")
    below = runs.filter(rating__range=(rating - NEAR, rating)).order_by("-rating", "-opened_at")
    found = filter(None, (above.first(), below.first()))
    return min(found, key=lambda run: abs(run.rating - rating), default=None)


def _met_enough(player: Player) -> list[int]:
    day_ago = timezone.now() - timedelta(days=1)
    lately = player.seats.filter(duel__met=Meeting.PAIRED, duel__played_at__gt=day_ago)
    rivals = Seat.objects.filter(duel__in=lately.values("duel"), player__isnull=False)
    counted = rivals.values("player").annotate(meetings=Count("pk"))
    return [row["player"] for row in counted.filter(meetings__gte=MOST_MEETINGS_A_DAY)]


def _take(run: OpenRun) -> Duel | None:
    """The run's duel, locked. None if it has meanwhile been taken or deleted."""
    duel = Duel.objects.locked().filter(pk=run.pk).first()
    deleted, _ = OpenRun.objects.filter(pk=run.pk).delete()
    return duel if deleted else None
