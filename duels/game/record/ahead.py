"""The engine's next moves, chosen and journaled away from the duel's lock."""

from duels.game.minds import engine
from duels.game.record.scribe import Scribe


def play(scribe: Scribe, level: str, most: int) -> Scribe:
    for _ in range(most):
        if scribe.match.is_playing(1):
            scribe.move(1, engine.choose(scribe.board(1), level, scribe.match.format.rules))
    return scribe
