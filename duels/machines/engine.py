"""Plays the engine's seat, a batch of moves to a transaction.

It needs no lease. Its moves are free and always the same, so of two workers the later just loses.
"""

from dataclasses import replace
from uuid import UUID

from django.conf import settings
from django.db import transaction

from arcade.base.children import Children
from duels.actions.settling import conclude, moves_wanted, stop_machine
from duels.game.minds import engine
from duels.game.record import ahead
from duels.game.record.chain import EventType
from duels.game.record.manifest import Opponent
from duels.game.record.scribe import NOW, Scribe
from duels.game.rules.board import Direction
from duels.models import Duel, Seat
from duels.storage.saving import lock_duels, save_duels, save_moves

LARGEST_BATCH = 256
THINKING = Children(niceness=5, most=settings.ARCADE_ENGINE_THREADS)


def warm_up() -> None:
    THINKING.run(engine.warm_up)


def play_batch(duel_ids: list[UUID]) -> None:
    seats = Seat.objects.filter(duel__in=duel_ids, number=1).select_related("duel")
    due = [seat for seat in seats if _is_due(seat.duel)]
    if not due:
        return
    thought = THINKING.run(ahead.play, list(map(_turn_of, due)))

    with transaction.atomic():
        locked = lock_duels([seat.duel_id for seat in due])
        moved = [
            duel
            for seat, played in zip(due, thought, strict=True)
            if (duel := locked.get(seat.duel_id)) and _take_moves(duel, seat.duel, played)
        ]
        save_duels([duel for duel in moved if duel.is_over])
        save_moves([duel for duel in moved if not duel.is_over])


def _turn_of(seat: Seat) -> ahead.Turn:
    most = min(moves_wanted(seat.duel), LARGEST_BATCH)
    return ahead.Turn(replace(seat.duel.scribe, clock=NOW), seat.level, most)


def _take_moves(duel: Duel, read: Duel, played: Scribe) -> bool:
    """False if they were played from a `read` that no longer holds."""
    if not _is_due(duel) or duel.match.seats[1].board != read.match.seats[1].board:
        return False
    if duel.head == read.head:
        duel.scribe, duel.match = played, played.match
    else:  # The player has moved meanwhile, so the same moves go after theirs in the chain.
        for event in played.events:
            if event["type"] == EventType.MOVE_MADE:
                duel.scribe.move(1, Direction(event["data"]["direction"]))
    stop_machine(duel)  # If moves remain, `conclude` sends the seat to the back of the queue.
    conclude(duel, only_moves=True)
    return True


def _is_due(duel: Duel) -> bool:
    return duel.machine == Opponent.ENGINE and duel.machine_due_at is not None
