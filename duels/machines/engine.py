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
from duels.game.record.manifest import Opponent
from duels.game.record.scribe import NOW
from duels.models import Duel
from duels.storage.reading import read_seated
from duels.storage.saving import lock_duels, save_duels, save_moves

LARGEST_BATCH = 256
THINKING = Children(niceness=5, most=settings.ARCADE_ENGINE_THREADS)


def warm_up() -> None:
    THINKING.run(engine.warm_up)


def play_batch(duel_ids: list[UUID]) -> None:
    due = list(filter(_is_due, read_seated(duel_ids).values()))
    if not due:
        return
    thought = THINKING.run(ahead.play, list(map(_turn_of, due)))

    with transaction.atomic():
        locked = lock_duels([read.id for read in due])
        moved = [
            duel
            for read, played in zip(due, thought, strict=True)
            if (duel := locked.get(read.id)) and _take_moves(duel, read, played)
        ]
        save_duels([duel for duel in moved if duel.is_over])
        save_moves([duel for duel in moved if not duel.is_over])


def _turn_of(duel: Duel) -> ahead.Turn:
    most = min(moves_wanted(duel), LARGEST_BATCH)
    return ahead.Turn(replace(duel.scribe, clock=NOW), duel.level, most)


def _take_moves(duel: Duel, read: Duel, played: ahead.Played) -> bool:
    """False if they were played from a `read` that no longer holds."""
    if not _is_due(duel) or duel.match.seats[1].board != read.match.seats[1].board:
        return False
    if duel.head == read.head:
        duel.scribe, duel.match = played.scribe, played.scribe.match
    else:  # The player has moved meanwhile, so the same moves go after theirs in the chain.
        for direction in played.directions:
            duel.scribe.move(1, direction)
    stop_machine(duel)  # If moves remain, `conclude` sends the seat to the back of the queue.
    conclude(duel, only_moves=True)
    return True


def _is_due(duel: Duel) -> bool:
    return duel.machine == Opponent.ENGINE and duel.machine_due_at is not None
