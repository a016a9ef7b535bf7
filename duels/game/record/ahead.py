"""The engine's next moves, chosen and journaled away from the duel's lock."""

from typing import NamedTuple

from duels.game.minds import engine
from duels.game.record.scribe import Scribe


class Turn(NamedTuple):
    scribe: Scribe
    level: str
    most_moves: int


def play(turns: list[Turn]) -> list[Scribe]:
    for scribe, level, most_moves in turns:
        for _ in range(most_moves):
            if scribe.match.is_playing(1):
                scribe.move(1, engine.choose(scribe.board(1), level, scribe.match.format.rules))
    return [turn.scribe for turn in turns]
