"""The engine's levels. A move depends only on the board and the round, never on the seed."""

from dataclasses import dataclass, replace
from random import Random

from duels.game.rules import formats
from duels.game.rules.board import Board, Direction

CROWDED = 5  # With this few empty cells, one wrong move can end the game.


@dataclass(frozen=True)
class Level:
    policy: str
    """Its version. Change it when this level's moves change: its boards then start afresh."""
    depth: int
    crowded_depth: int
    blur: int = 0
    """Each move's value is misjudged by up to this much, so close calls go wrong first."""
    rating: int | None = None
    """As `bench` measures it, where the format is rated."""


LEVELS = {
    "easy": Level("expectimax-v1", depth=0, crowded_depth=0, blur=25_000),
    "normal": Level("expectimax-v1", depth=1, crowded_depth=1, blur=30_000),
    "hard": Level("expectimax-v1", depth=1, crowded_depth=1, blur=4_000),
    "master": Level("expectimax-v1", depth=2, crowded_depth=3),
}
NETWORK = "network-v1"
SUMMIT_LEVELS = {
    "easy": Level(NETWORK, depth=0, crowded_depth=0, blur=420_000, rating=1225),
    "casual": Level(NETWORK, depth=0, crowded_depth=0, blur=320_000, rating=1353),
    "normal": Level(NETWORK, depth=0, crowded_depth=0, blur=220_000, rating=1500),
    "skilled": Level(NETWORK, depth=0, crowded_depth=0, blur=120_000, rating=1649),
    "hard": Level(NETWORK, depth=0, crowded_depth=0, blur=40_000, rating=1812),
    "harder": Level(NETWORK, depth=0, crowded_depth=0, blur=10_000, rating=1972),
    "expert": Level(NETWORK, depth=0, crowded_depth=0, rating=2101),
    "master": Level(NETWORK, depth=1, crowded_depth=2, rating=2165),
}
"""The rated ladder, on the highest peak."""
GENTLE = "easy"  # Learn's rival.
# Lower down, moves are closer in value, so the same blur would make a far weaker player. These
# have a casual one beat `GENTLE` about two times in three on each: see `benchmarks.learn`.
BLUR_SHARES = {1024: 0.48, 2048: 0.48, 4096: 0.41}


def _lower_ladder(goal: int) -> dict[str, Level]:
    return {
        name: replace(level, blur=round(level.blur * BLUR_SHARES[goal]), rating=None)
        for name, level in SUMMIT_LEVELS.items()
    }


LADDERS = {
    formats.CLASSIC: LEVELS,
    formats.ENDLESS: LEVELS,  # For `bench`.
    **{formats.PEAKS[goal].rules: _lower_ladder(goal) for goal in BLUR_SHARES},
    formats.SUMMIT: SUMMIT_LEVELS,
}
"""Each format's levels, weakest first."""


def evaluate(board: Board, level: str, rules: str = formats.CLASSIC) -> dict[Direction, float]:
    """Each legal move's value, as the level sees it."""
    from duels.game.minds import network, search

    skill = LADDERS[rules][level]
    depth = skill.crowded_depth if board.cells.count(0) <= CROWDED else skill.depth
    if goal := formats.FORMATS[rules].goal:
        values = network.evaluate_moves(board.cells, goal, depth)
    else:
        values = search.evaluate_moves(board.cells, depth)
    if not skill.blur:
        return values
    eye = Random(f"{board.cells}:{board.round}")
    return {move: value + skill.blur * eye.random() for move, value in values.items()}


def choose(board: Board, level: str, rules: str = formats.CLASSIC) -> Direction:
    """The level's move on a board that is not blocked."""
    values = evaluate(board, level, rules)
    return max(values, key=values.__getitem__)


def warm_up() -> None:
    """Load the searches, compiling them on first use, so that no duel has to wait for that."""
    for rules in (formats.CLASSIC, formats.SUMMIT):  # The other peaks' weights load when wanted.
        choose(Board((2, 2, *[0] * 14)), "master", rules)
