"""Play anyone. There is no queue: the rival is someone's recorded run, or else the engine."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q
from django.db.models.functions import Abs
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.accounts.visibility import is_withheld, withheld
from duels.actions import seating
from duels.actions.starting import DAYS_DUELS
from duels.game.minds import engine
from duels.game.record.stored import Findings
from duels.game.rules.board import Direction
from duels.game.rules.formats import BoardStatus
from duels.game.rules.match import Source
from duels.models import Duel, DuelKind, DuelQuerySet, Seat, Visibility
from leaderboards.models import Rating
from leaderboards.ratings.pairing.models import Door, Recording

NEAR = 300  # Rating points, at which the better player wins 85% of the time.
RACES = 3
ON_OFFER_FOR = timedelta(days=7)
MOST_MEETINGS_A_DAY = 2
BOARDS_END = (BoardStatus.SUMMIT, BoardStatus.BLOCKED, BoardStatus.MOVE_CAP)
DIRECTIONS = {direction[0]: direction for direction in Direction}


@transaction.atomic
def play_anyone(player: Player) -> Duel:
    """A rated Summit with its rival seated. Being seated is final, so one who has a board under
    way gets that again."""
    Door.objects.select_for_update().get_or_create(kind=player.kind)  # Before all other locks.
    if under_way := _board_under_way(player):
        return under_way
    rating = Rating.objects.of(player)
    while not is_withheld(player) and (recording := _nearest(player, rating)):
        if run := _take(recording):
            directions = [DIRECTIONS[letter] for letter in recording.directions]
            theirs = Rating.objects.of(recording.player)
            return seating.race_recording(player, run, directions, theirs.points)
    return seating.race_engine(player, level_nearest(rating.value))


def offer(duel: Duel, replay: Findings) -> None:
    """Called once, under the duel's lock, when it has been verified. Only a run on a fresh seed is
    recorded, since the engine's fixed ratings are what hold the scale."""
    player = duel.player_in(0)
    if duel.tiles != duel.id or not player or player.kind != duel.pool:
        return
    was_never_shared = duel.visibility == Visibility.PRIVATE and not duel.listing_declined
    if was_never_shared and replay.match.status_of(0) in BOARDS_END:
        Recording.objects.create(
            duel=duel,
            player=player,
            directions="".join(direction[0] for direction in replay.directions),
            races_left=RACES,
            expires_at=timezone.now() + ON_OFFER_FOR,
        )


def withdraw(duels: DuelQuerySet) -> None:
    """Offer no run on these duels' seeds again."""
    Recording.objects.filter(duel__in=duels.values("tiles")).delete()


def level_nearest(rating: float) -> str:
    ladder = engine.SUMMIT_LEVELS
    return min(ladder, key=lambda name: abs((ladder[name].rating or 0) - rating))


def _board_under_way(player: Player) -> Duel | None:
    for duel in Duel.objects.unfinished_of(player, Q(ending="")).filter(kind=DuelKind.PAIRED):
        seat = duel.own_seat(player)
        if duel.accepts_moves_from(seat) and not duel.match.is_out_of_time(seat, timezone.now()):
            return duel
    return None


def _nearest(player: Player, rating: Rating) -> Recording | None:
    """By its owner's rating now. A run is only made when none suits, so few are ever on offer."""
    has_met_seed = Exists(Duel.objects.filter(tiles=OuterRef("pk"), seats__player=player))
    fresh = Recording.objects.filter(expires_at__gt=timezone.now())
    offers = fresh.filter(~has_met_seed, player__kind=player.kind)
    offers = offers.exclude(withheld("player")).exclude(player__in=_met_enough(player))
    by_gap = offers.alias(gap=Abs(F("player__rating__value") - rating.value))
    return by_gap.filter(gap__lte=NEAR + rating.deviation).order_by("gap", "expires_at").first()


def _met_enough(player: Player) -> list[int]:
    day_ago = timezone.now() - timedelta(days=1)
    latest = list(player.seats.order_by("-pk").values_list("duel", flat=True)[: DAYS_DUELS.count])
    lately = Duel.objects.filter(pk__in=latest, kind=DuelKind.PAIRED, started_at__gt=day_ago)
    paired = list(lately.values_list("pk", flat=True))
    rivals = Seat.objects.filter(duel__in=paired).exclude(source=Source.ENGINE)
    counted = rivals.values("player").annotate(meetings=Count("pk"))
    return [
        row["player"] for row in counted.filter(meetings__gte=MOST_MEETINGS_A_DAY) if row["player"]
    ]


def _take(recording: Recording) -> Duel | None:
    """The run's duel, locked. None if the offer has gone meanwhile."""
    run = Duel.objects.locked().filter(pk=recording.pk).first()
    offered = Recording.objects.filter(pk=recording.pk)
    if recording.races_left == 1:
        return run if offered.delete()[0] else None
    return run if offered.update(races_left=F("races_left") - 1) else None
