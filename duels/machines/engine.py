"""Plays the engine's seat, a batch of moves to a transaction.

It needs no lease. Its moves are free and always the same, so of two workers the later just loses.
"""

import os
from dataclasses import replace
from uuid import UUID

from django.conf import settings
from django.db import transaction

from arcade.base.pools import Pool
from duels.actions.settling import moves_wanted, settle, stop_machine
from duels.game.minds import engine
from duels.game.record import ahead
from duels.game.record.manifest import Opponent
from duels.game.record.scribe import NOW
from duels.models import Duel
from duels.storage.saving import lock_duel

LARGEST_BATCH = 256
# A second child on one core would only take memory.
THINKING = Pool(size=min(settings.ARCADE_ENGINE_THREADS, os.cpu_count() or 1), niceness=5)


def warm_up() -> None:
    THINKING.warm_up(engine.warm_up)


def play_batch(duel_id: UUID) -> None:
    if not _is_due(read := Duel.objects.with_players().find(duel_id)):
        return
    most = min(moves_wanted(read), LARGEST_BATCH)
    level = read.seating[1].level
    played = THINKING.run(ahead.play, replace(read.scribe, clock=NOW), level, most)

    with transaction.atomic():
        duel = lock_duel(duel_id)
        if not _is_due(duel) or duel.match.seats[1].board != read.match.seats[1].board:
            return
        if duel.head == read.head:
            duel.scribe, duel.match = played.scribe, played.scribe.match
        else:  # The player has moved meanwhile, so the same moves go after theirs in the chain.
            for direction in played.directions:
                duel.scribe.move(1, direction)
        stop_machine(duel)  # If moves remain, `settle` sends the seat to the back of the queue.
        settle(duel, only_moves=True)


def _is_due(duel: Duel) -> bool:
    return duel.machine == Opponent.ENGINE and duel.machine_due_at is not None
