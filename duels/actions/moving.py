"""A player's moves. Many players' may share one transaction."""

import time
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy

from arcade.accounts.models import Player
from arcade.base.errors import NotFound, Refusal
from arcade.base.waiting import release_database
from duels.actions.settling import conclude, restart_turn
from duels.errors import DuelIsBusy, IllegalMove, NotPlaying, WrongRound
from duels.game.rules.board import Direction, NothingMoved, slide
from duels.models import Duel, DuelKind
from duels.storage import journal
from duels.storage.batches import Batch

WAITS_FOR_A_LOCK = [0.004 * 1.5**attempt for attempt in range(16)]  # 5 seconds in all.


@dataclass(frozen=True, eq=False)
class Order:
    """Directions to play from a round. Sending the same order again changes nothing."""

    duel_id: UUID
    player: Player | None
    round: int
    directions: list[Direction]
    must_move: bool = False  # Or a direction that moves nothing is skipped.


def make_move(order: Order) -> Duel:
    """For a request, which has no company. It holds no connection while it waits for a lock."""
    for wait in WAITS_FOR_A_LOCK:
        if isinstance(outcome := make_moves([order]).get(order), Refusal):
            raise outcome
        if outcome:
            return outcome
        release_database()
        time.sleep(wait)
    raise DuelIsBusy(retry_after=1)


@transaction.atomic
def make_moves(orders: list[Order]) -> dict[Order, Duel | Refusal]:
    """One order a duel. An order whose duel someone else holds is left out, to be sent again."""
    batch = Batch([order.duel_id for order in orders])
    outcomes: dict[Order, Duel | Refusal] = {}
    changed = []
    for order in orders:
        if duel := batch.duels.get(order.duel_id):
            try:
                if _obey(duel, order):
                    changed.append(duel)
                outcomes[order] = duel
            except Refusal as refusal:
                outcomes[order] = refusal
        elif not Duel.objects.filter(pk=order.duel_id).exists():
            outcomes[order] = NotFound()
    batch.save(changed)
    return outcomes


def _obey(duel: Duel, order: Order) -> bool:
    """True if it changed the duel. A refusal comes before any change."""
    number = duel.own_seat(order.player)
    seat = duel.match.seats[number]
    first_round, directions = seat.board.round, _still_to_play(duel, number, order)
    # First, so that a game's last move can be repeated too.
    if directions is not None and order.round < first_round:
        if not (directions and duel.accepts_moves_from(number)):
            return False
    elif duel.kind == DuelKind.NIGHT and not first_round and timezone.now() < duel.started_at:
        raise NotPlaying(gettext_lazy("The race has not started yet."))
    elif not duel.accepts_moves_from(number):
        raise NotPlaying
    if directions is None:
        raise WrongRound(expected=first_round)

    for direction in directions:
        try:
            if duel.match.is_playing(number):
                duel.scribe.move(number, direction)
        except NothingMoved as error:
            if order.must_move:
                raise IllegalMove(str(error)) from None
    if not duel.scribe.events:
        return False
    restart_turn(duel, number)
    duel.played_at = timezone.now()
    # A board's last move lifts its player's horizon, which is more than a move.
    conclude(duel, only_moves=duel.match.is_playing(number))
    return True


def _still_to_play(duel: Duel, number: int, order: Order) -> list[Direction] | None:
    """The order's directions, less those that an earlier sending played. None if the board went
    another way, or has not come that far."""
    current = duel.match.seats[number].board.round
    if order.round == current:
        return order.directions
    if not 0 <= order.round < current:
        return None
    last = min(current, order.round + len(order.directions)) - 1
    played = journal.positions(duel, number, max(order.round - 1, 0), last)
    if order.round:
        cells = tuple(played.pop(0)["cells"])
    else:
        cells = duel.format.starting_board(duel.seed).cells
    for index, direction in enumerate(order.directions):
        if not played:
            return order.directions[index:] if last == current - 1 else None
        if direction == played[0]["direction"]:
            cells = tuple(played.pop(0)["cells"])
        elif order.must_move or slide(cells, direction).cells != cells:
            return None
    return []
