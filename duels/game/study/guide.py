"""The guide of a climb: which moves it would stop, and why, and the move that it hints at."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from arcade.base.types import Json
from duels.game.minds import glance
from duels.game.minds.weights import CHANCE, ONE, WORTH
from duels.game.rules.board import Cells, Direction, slide
from duels.game.study import reasons
from duels.game.study.reasons import Reason

COSTLY = 0.08  # Of the chance of the summit. The coach flags from a little less.


@lru_cache(maxsize=1024)  # A board is shown again at every heartbeat.
def advice(cells: Cells, goal: int) -> Json:
    """For a board that is not blocked. It knows no seed, so it gives no tile away."""
    found = glance.evaluate_moves(cells, goal)
    safest = max(found, key=lambda move: found[move][CHANCE])
    costly = [move for move in found if found[safest][CHANCE] - found[move][CHANCE] >= COSTLY * ONE]
    hint = max((move for move in found if move not in costly), key=lambda move: found[move][WORTH])
    return {"hint": hint.value, "stops": stops(goal, cells, costly, safest)}


def stops(goal: int, cells: Cells, moves: Iterable[Direction], better: Direction) -> Json:
    said = {move: explain(goal, cells, move, better) for move in moves}
    return {move.value: {"reason": why.as_json(), "marks": why.marks} for move, why in said.items()}


def explain(goal: int, cells: Cells, played: Direction, better: Direction) -> Reason:
    if reason := reasons.by_rule(cells, played, better):
        return reason
    chances: dict[int, float] = defaultdict(float)
    for (cell, value), heads in glance.after_each_tile(slide(cells, played).cells, goal).items():
        chances[cell] += glance.TENTHS[value] * heads[CHANCE] / (10 * ONE)
    return reasons.by_what_follows(chances)
