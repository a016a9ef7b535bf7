"""A program that stands in for a casual player: it usually ends a classic game on 512."""

from collections.abc import Container
from random import Random

from duels.game.minds.features import largest_in_corner
from duels.game.rules.board import Board, Cells, Direction, legal_moves, slide

RANDOM_MOVES = 0.08
AVERSION = 1000  # To going up, and to leaving the corner: only a great merge outweighs it.


def choose(
    board: Board, stopped: Container[Direction] = (), dice: Random | None = None
) -> Direction:
    """Points now and one slide later, free cells and some noise. Now and then any move at all."""
    ways = [way for way in legal_moves(board.cells) if way not in stopped]
    dice = dice or Random(f"{board}:{ways}")
    if dice.random() < RANDOM_MOVES:
        return dice.choices(ways, [0.1 if way == Direction.UP else 1 for way in ways])[0]
    return max(ways, key=lambda way: _appeal(board.cells, way) + 4 * dice.random())


def _appeal(cells: Cells, way: Direction) -> float:
    slid = slide(cells, way)
    later = max(slide(slid.cells, then).gain for then in Direction)
    leaves_corner = largest_in_corner(cells) and not largest_in_corner(slid.cells)
    averted = AVERSION * ((way == Direction.UP) + leaves_corner)
    return slid.gain + 4 * slid.cells.count(0) + 0.6 * later - averted
