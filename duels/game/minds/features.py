"""Exact measures of a position. Tiles are compared by rank: a 2 is 1, a 4 is 2, and so on."""

from functools import cache
from itertools import pairwise
from typing import Any

from duels.game.rules.board import SPAWN_CHANCES, Cells, Spawn, is_blocked, with_tile

CORNERS = (0, 3, 12, 15)


def rank(tile: int) -> int:
    return max(tile.bit_length() - 1, 0)


def largest_in_corner(cells: Cells) -> bool:
    return max(cells) in (cells[corner] for corner in CORNERS)


def monotonicity(cells: Cells) -> float:
    """The share of rank steps that follow their line's main slope: 1 when no line zigzags."""
    slopes = list(map(_rise_and_fall, _lines(cells)))
    along, total = sum(map(max, slopes)), sum(map(sum, slopes))
    return along / total if total else 1.0


def roughness(cells: Cells) -> int:
    """The sum of rank differences between tiles that are next in line, gaps aside."""
    return sum(sum(_rise_and_fall(line)) for line in _lines(cells))


def equal_neighbours(cells: Cells) -> int:
    """Pairs of equal tiles that touch."""
    return sum(1 for line in _lines(cells) for one, other in pairwise(line) if one == other != 0)


def block_probability(afterstate: Cells) -> float:
    """The chance that the tile which follows a slide leaves no legal move."""
    if afterstate.count(0) != 1:
        return 0.0
    cell = afterstate.index(0)
    return sum(
        chance
        for value, chance in SPAWN_CHANCES.items()
        if is_blocked(with_tile(afterstate, Spawn(cell, value)))
    )


def describe(afterstate: Cells) -> dict[str, Any]:
    return {
        "emptyCells": afterstate.count(0),
        "largestTile": max(afterstate),
        "largestInCorner": largest_in_corner(afterstate),
        "monotonicity": round(monotonicity(afterstate), 3),
        "roughness": roughness(afterstate),
        "equalNeighbours": equal_neighbours(afterstate),
        "blockProbability": block_probability(afterstate),
    }


def _lines(cells: Cells) -> list[Cells]:
    return [cells[i * 4 : i * 4 + 4] for i in range(4)] + [cells[i::4] for i in range(4)]


@cache
def _rise_and_fall(line: Cells) -> tuple[int, int]:
    """How many ranks it goes up along the line, and how many down."""
    steps = [after - before for before, after in pairwise(rank(tile) for tile in line if tile)]
    rise = sum(step for step in steps if step > 0)
    return rise, rise - sum(steps)
