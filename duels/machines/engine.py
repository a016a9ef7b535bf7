"""Plays the engine's seat, a batch of moves to a transaction."""

from datetime import timedelta
from uuid import UUID

from django.db import connection
from django.utils import timezone

from duels.actions.settling import machine_has_work, settle, stop_machine
from duels.game.minds import engine
from duels.game.record.manifest import Opponent
from duels.game.rules import spawns
from duels.game.rules.board import Direction, play
from duels.machines import lease

# On SQLite, everyone's moves wait while a batch is written.
LARGEST_BATCH = 48 if connection.vendor == "sqlite" else 256
LEASE_LIFETIME = timedelta(seconds=8)


def play_batch(duel_id: UUID) -> None:
    # A slow worker hands in what it has while the seat is still its own, and then claims it anew.
    hand_in_at = timezone.now() + LEASE_LIFETIME / 2
    claimed = lease.claim(duel_id, Opponent.ENGINE, LEASE_LIFETIME)
    seat, seed = claimed.match.seats[1], claimed.seed
    moves: list[Direction] = []
    while len(moves) < LARGEST_BATCH and machine_has_work(claimed):
        direction = engine.choose(seat.board, claimed.level, claimed.rules)
        seat.board, _ = play(seat.board, direction, spawns.after_move(seed, seat.board.round))
        moves.append(direction)
        if timezone.now() >= hand_in_at:
            break

    with lease.still_held(claimed) as duel:
        for direction in moves:
            duel.scribe.move(1, direction)
        stop_machine(duel)  # If moves remain, `settle` sends the seat to the back of the queue.
        settle(duel, only_moves=True)
