"""Plays a stored duel to its end in one transaction, at a person's pace by the journal's clock."""

from datetime import timedelta
from random import Random

from django.db import transaction

from duels.actions.settling import SHORTEST_LEAD, settle
from duels.game.minds import engine
from duels.game.rules.board import legal_moves
from duels.storage.saving import lock_duel


@transaction.atomic
def play_out(duel_id, skill="normal", slips=0.01):
    """`slips` is the share of a person's moves that are random, which gives the coach work."""
    duel, dice = lock_duel(duel_id), Random(str(duel_id))
    scribe, match, now = duel.scribe, duel.match, duel.started_at
    scribe.clock = lambda: now
    people = [number for number in (0, 1) if not match.seats[number].is_machine]
    due = dict.fromkeys(people, now)
    while playing := [number for number in people if match.is_playing(number)]:
        number = min(playing, key=due.get)
        board, now = scribe.board(number), max(now, due[number])
        slip = dice.random() < slips and dice.choice(legal_moves(board.cells))
        scribe.move(number, slip or engine.choose(board, skill))
        due[number] = now + timedelta(seconds=dice.lognormvariate(-0.7, 0.9))
        if duel.machine and scribe.board(1).round - board.round < SHORTEST_LEAD:
            for _ in range(16):
                now += timedelta(milliseconds=dice.expovariate(2))
                if match.is_playing(1):
                    scribe.move(1, engine.choose(scribe.board(1), duel.level))
    while match.is_playing(1):
        scribe.move(1, engine.choose(scribe.board(1), duel.level))
    return settle(duel)
