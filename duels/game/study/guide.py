"""The guide of a climb: which moves it would stop, and why, and the move that it suggests.

A learner will not play on as the engine would, and the engine gets over most bad habits. So the
guide goes by the method first, and by the engine's chances second.
"""

from functools import lru_cache

from arcade.base.types import Json
from duels.game.minds import glance
from duels.game.minds.weights import CHANCE, ONE, WORTH
from duels.game.rules.board import Cells, Direction, slide
from duels.game.study import method, reasons
from duels.game.study.reasons import Reason

# Each is a part of the chance of the goal.
NEEDED = 0.2  # A break of the method is let through if keeping to it would cost this much.
COSTLY = 0.08  # A move that costs this much is stopped, if a rule of thumb says why.
GRAVE = 0.2  # A move that costs this much is stopped, whether one does or not.
AS_SAFE = 0.02  # Of moves that are this close to the safest, the guide suggests the quickest.


@lru_cache(maxsize=1024)  # A board is shown again at every heartbeat.
def advice(cells: Cells, goal: int) -> Json:
    """For a board that is not blocked. It knows no seed, so it gives no tile away."""
    found = glance.evaluate_moves(cells, goal)
    chances = {move: heads[CHANCE] / ONE for move, heads in found.items()}
    sound = _within_the_method(cells, goal, chances)
    safest = max(chances[move] for move in sound)
    safe = (move for move in sound if safest - chances[move] < AS_SAFE)
    hint = max(safe, key=lambda move: found[move][WORTH])
    stops: dict[Direction, Reason | None] = {}
    for move in found:
        if move not in sound:
            stops[move] = reasons.by_method(cells, move, hint)
        elif (cost := safest - chances[move]) >= GRAVE:
            stops[move] = reasons.explain(cells, move, hint, chances, goal)
        elif cost >= COSTLY:
            stops[move] = reasons.by_rule(cells, move, hint)
    return as_json(hint, stops)


def as_json(hint: Direction, stops: dict[Direction, Reason | None]) -> Json:
    return {
        "hint": hint.value,
        "stops": {
            move.value: {"reason": why.as_json(), "marks": why.marks}
            for move, why in stops.items()
            if why
        },
    }


def _within_the_method(cells: Cells, goal: int, chances: dict[Direction, float]) -> list[Direction]:
    """The moves that break it no more than is needed. A move that makes the goal breaks nothing."""
    slid = {move: slide(cells, move).cells for move in chances}
    sound, safest = list(chances), max(chances.values())
    for keeps in (method.keeps_corner, method.keeps_edge):
        keeping = [move for move in sound if goal in slid[move] or keeps(cells, slid[move])]
        if any(safest - chances[move] < NEEDED for move in keeping):
            sound = keeping
    return sound
