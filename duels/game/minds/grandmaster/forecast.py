"""Turns a worth into what a player understands: the chance of the next big tile, and the points
to come. Both are what the network itself makes, when it plays on with no search.

Boards are of one *class* if they have the same largest tile, and have come about as far toward
the next. Each class has a rising line from worth to chance, and one to points, which `study` fits.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from duels.game.minds.grandmaster import weights
from duels.game.minds.grandmaster.network import sum_of
from duels.game.minds.grandmaster.search import downgraded, worths
from duels.game.minds.search import compiled, count_empty, pack, slide_packed
from duels.game.minds.weights import ONE, Weights
from duels.game.rules.board import Cells

RANKS = 16
STEPS = 32  # From a sum of the largest tile alone, to twice that.
CLASSES = STEPS + 2  # To a rank. The last two have enough for the next tile, and more than enough.
KNOTS = 65  # Evenly spaced worths, from 0 to `ONE`.
CHANCE, POINTS, WORTH = range(3)

Lines = NDArray[np.int32]  # By `CHANCE` or `POINTS`, class and knot. A chance is out of `ONE`.


def of(boards: Sequence[Cells], depths: Sequence[int]) -> NDArray[np.int64]:
    """By `CHANCE`, `POINTS` or `WORTH`, board and direction, with -1 where nothing would move."""
    packed = np.array([pack(downgraded(cells)) for cells in boards], np.int64)
    return _foresee(weights.shipped(), shipped(), packed, np.array(depths, np.int64))


@cache
def shipped() -> Lines:
    with np.load(_beside(weights.FILE)) as stored:
        return stored["lines"]


def save(lines: Lines, weights_file: Path) -> None:
    np.savez_compressed(_beside(weights_file), lines=lines)


def _beside(weights_file: Path) -> Path:
    return weights_file.with_name(f"{weights_file.stem}-forecast.npz")


@compiled
def rank_of_largest(board: int) -> int:
    rank = 0
    for shift in range(0, 64, 4):
        rank = max(rank, board >> shift & 15)
    return rank


@compiled
def class_of(rank: int, total: int) -> int:
    spare = total - (2 << rank)
    if spare < 0:
        return rank * CLASSES + (STEPS * total >> rank) - STEPS
    return rank * CLASSES + STEPS + (spare >= 64)


@compiled
def read(lines: Lines, head: int, class_: int, worth: int) -> int:
    knot, part = divmod(min(worth, ONE - 1) * (KNOTS - 1), ONE)
    low, high = lines[head, class_, knot], lines[head, class_, knot + 1]
    return low + (high - low) * part // ONE


@compiled
def _foresee(
    weights: Weights, lines: Lines, boards: NDArray[np.int64], depths: NDArray[np.int64]
) -> NDArray[np.int64]:
    found = np.full((3, len(boards), 4), -1)
    for number, board in enumerate(boards):
        rank = rank_of_largest(board)
        class_ = class_of(rank, sum_of(board))
        for direction, worth in enumerate(worths(weights, board, depths[number])):
            if worth < 0:
                continue
            slid = slide_packed(board, direction)
            chance = min(read(lines, CHANCE, class_, worth), _survival(slid))
            found[CHANCE, number, direction] = ONE if rank_of_largest(slid) > rank else chance
            found[POINTS, number, direction] = read(lines, POINTS, class_, worth)
            found[WORTH, number, direction] = worth
    return found


@compiled
def _survival(afterstate: int) -> int:
    """The exact chance that the next tile leaves a move, which no estimate may exceed."""
    if count_empty(afterstate) > 1:
        return ONE
    shift = tenths = 0
    while afterstate >> shift & 15:
        shift += 4
    for tile, share in ((1, 9), (2, 1)):
        board = afterstate | tile << shift
        tenths += share * (slide_packed(board, 0) != board or slide_packed(board, 1) != board)
    return ONE * tenths // 10
