"""The engine's next moves, chosen and journaled away from the duel's lock."""

from typing import NamedTuple

from duels.game.minds import engine
from duels.game.record.scribe import Scribe
from duels.game.rules.board import Direction


class Played(NamedTuple):
    scribe: Scribe
    directions: list[Direction]


def play(scribe: Scribe, level: str, most_moves: int) -> Played:
    directions: list[Direction] = []
    while len(directions) < most_moves and scribe.match.is_playing(1):
        directions.append(engine.choose(scribe.board(1), level, scribe.match.format.rules))
        scribe.move(1, directions[-1])
    return Played(scribe, directions)
