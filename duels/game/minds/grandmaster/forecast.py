"""Turns a worth into what a player understands: the chance of the next big tile, and the points
to come. Both are what the network itself makes, when it plays on with no search.

Boards are of one *class* if they have the same largest tile, and have come about as far toward
the next. Each class has a rising line from worth to chance, and one to points, which `study` fits.
On a crowded board one tile can decide, so each of the next few is tried before a line is read.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numba import njit
from numpy.typing import NDArray

from duels.game.minds.grandmaster import weights
from duels.game.minds.grandmaster.network import BLOCKED, answer, one_spawn_deep, sum_of
from duels.game.minds.grandmaster.search import downgraded, worths
from duels.game.minds.search import compiled, count_empty, pack, slide_packed
from duels.game.minds.weights import ONE, Weights
from duels.game.rules.board import Cells

RANKS = 16
STEPS = 32  # From a sum of the largest tile alone, to twice that.
SMALLEST_STEP = 64  # Of a sum. A finer class would have too few boards in danger to learn from.
CLASSES = STEPS + 2  # To a rank. The last two have enough for the next tile, and more than enough.
KNOTS = 65  # Evenly spaced worths, from 0 to `ONE`.
CROWDED, SPAWNS_TRIED = 2, 5  # Empty cells at most. A 4 is rare, so it counts as two spawns.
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
        beside = (total - (1 << rank)) // SMALLEST_STEP * SMALLEST_STEP
        return rank * CLASSES + (STEPS * beside >> rank)
    return rank * CLASSES + STEPS + (spare >= 64)


@compiled
def read(lines: Lines, class_: int, worth: int) -> tuple[int, int]:
    """By `CHANCE` and `POINTS`."""
    knot, part = divmod(min(worth, ONE - 1) * (KNOTS - 1), ONE)
    chance, points = lines[CHANCE, class_], lines[POINTS, class_]
    return (
        chance[knot] + (chance[knot + 1] - chance[knot]) * part // ONE,
        points[knot] + (points[knot + 1] - points[knot]) * part // ONE,
    )


@njit(
    "UniTuple(int64, 2)(Array(int16, 1, 'C', readonly=True), int32[:, :, ::1],"
    " int64, int64, int64, int64)",
    nogil=True,
    cache=True,
)
def _outlook(
    weights: Weights, lines: Lines, class_: int, afterstate: int, total: int, spawns: int
) -> tuple[int, int]:
    """By `CHANCE` and `POINTS`, for a board of this class and sum that has led to `afterstate`."""
    empty, chance, points = count_empty(afterstate), 0, 0
    if empty > CROWDED or spawns <= 0:
        chance, points = read(lines, class_, one_spawn_deep(weights, afterstate, total))
    else:
        for shift in range(0, 64, 4):
            if afterstate >> shift & 15:
                continue
            for tile, tenths in ((1, 9), (2, 1)):
                slid, logit = answer(weights, afterstate | tile << shift)
                if logit != BLOCKED:
                    then = _outlook(weights, lines, class_, slid, total, spawns - tile)
                    chance, points = chance + tenths * then[CHANCE], points + tenths * then[POINTS]
        chance, points = chance // (10 * empty), points // (10 * empty)
    return ONE if rank_of_largest(afterstate) > class_ // CLASSES else chance, points


@compiled
def _foresee(
    weights: Weights, lines: Lines, boards: NDArray[np.int64], depths: NDArray[np.int64]
) -> NDArray[np.int64]:
    """It goes from the worst move to the best, and raises each one's figures to those before it.
    With no search the network may spoil a good move, but that is no fault of the player's."""
    found = np.full((3, len(boards), 4), -1)
    for number, board in enumerate(boards):
        rank, total = rank_of_largest(board), sum_of(board)
        class_, chance, points = class_of(rank, total), 0, 0
        searched = worths(weights, board, depths[number])
        for direction in searched.argsort(kind="mergesort"):
            if searched[direction] < 0:
                continue
            slid = slide_packed(board, direction)
            own = _outlook(weights, lines, class_, slid, total, SPAWNS_TRIED)
            points = max(points, own[POINTS])
            if rank_of_largest(slid) == rank:  # Only the move that makes the tile is sure of it.
                chance = max(chance, own[CHANCE])
            found[:, number, direction] = max(chance, own[CHANCE]), points, searched[direction]
    return found
