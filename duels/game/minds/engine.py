"""The engine's levels. A move depends only on the board and the round, never on the seed."""

from dataclasses import dataclass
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
SUMMIT_LEVELS = {
    "easy": Level("expectimax-v1", 0, 0, 25_000, rating=1200),
    "casual": Level("expectimax-v1", 1, 1, 60_000, rating=1350),
    "normal": Level("expectimax-v1", 1, 1, 30_000, rating=1500),
    "skilled": Level("expectimax-v1", 1, 1, 12_000, rating=1650),
    "hard": Level("expectimax-v1", 1, 1, 4_000, rating=1800),
    "expert": Level("expectimax-v1", 2, 2, rating=1950),
    "master": Level("expectimax-v1", 2, 3, rating=2100),
}
LADDERS = {formats.CLASSIC: LEVELS, "2048-summit-v1": SUMMIT_LEVELS}
"""Each format's levels, weakest first."""


def evaluate(board: Board, level: str, rules: str = formats.CLASSIC) -> dict[Direction, float]:
    """Each legal move's value, as the level sees it."""
    from duels.game.minds import search

    skill = LADDERS[rules][level]
    depth = skill.crowded_depth if board.cells.count(0) <= CROWDED else skill.depth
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
    """Load the search, compiling it on first use, so that no duel has to wait for that."""
    choose(Board((2, 2, *[0] * 14)), "master")
