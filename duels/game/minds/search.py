"""Expectimax, compiled by Numba. Import it only to search: loading it takes about a second.

A position is one signed 64-bit integer, four bits a cell, each holding its tile's rank. That
covers tiles to 32,768: see `grandmaster.search.downgraded`. Directions are numbered in
`Direction`'s order, and *depth* counts the spawns looked through.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from arcade.base import compiling
from duels.game.minds.features import rank
from duels.game.rules.board import Cells, Direction, slide

LARGEST_TILE = 2**15
UNLIKELY = 0.001  # A line of play with a smaller chance is valued where it stands.
SPAWNS = ((1, 0.9), (2, 0.1))  # Rank and chance.


class Outlook(NamedTuple):
    """What to expect from a position under the search's own play."""

    survival: float
    gain: float
    empty_cells: float


def evaluate_moves(cells: Cells, depth: int) -> dict[Direction, float]:
    """The value of each legal move. Only their differences mean anything; a dead board is 0."""
    return {
        direction: value_of(pack(afterstate), depth, 1.0)
        for direction in Direction
        if (afterstate := slide(cells, direction).cells) != cells
    }


def look_ahead(afterstate: Cells, depth: int, budget: int) -> tuple[Outlook | None, int]:
    """Search every spawn to `depth`, and count them. No outlook if `budget` does not suffice."""
    left = np.array([budget], np.int64)
    _, *outlook = _outlook(pack(afterstate), depth, left)
    if left[0] < 0:
        return None, budget
    return Outlook(*outlook), budget - int(left[0])


def pack(cells: Cells) -> int:
    packed = sum(_pack_row(cells[first : first + 4]) << 4 * first for first in (0, 4, 8, 12))
    return packed - 2**64 if packed >= 2**63 else packed


@cache
def _pack_row(row: Cells) -> int:
    if max(row) > LARGEST_TILE:
        raise ValueError(f"The search handles tiles up to {LARGEST_TILE}.")
    return sum(rank(tile) << 4 * cell for cell, tile in enumerate(row))


def _row_tables() -> tuple[NDArray[np.int32], ...]:
    """For each of the 65,536 rows: the row slid left, the row slid right, and the points won.
    Asking the rules row by row would add a third of a second to each process's start."""
    slid, gains = _GAPLESS.copy(), np.zeros(len(_RANKS), np.int32)
    for cell in range(3):
        merging = (slid[:, cell] == slid[:, cell + 1]) & (slid[:, cell] > 0)
        slid[merging, cell] += 1
        gains[merging] += 1 << slid[merging, cell]
        slid[merging, cell + 1 :] = np.pad(slid[merging, cell + 2 :], ((0, 0), (0, 1)))
    left = slid.clip(max=15) @ (1, 16, 256, 4096)
    mirror = _RANKS @ (4096, 256, 16, 1)
    return left.astype(np.int32), mirror[left[mirror]].astype(np.int32), gains


def _row_values() -> NDArray[np.int32]:
    """Value each row by its room, merges, order and weight, with nneonneo/2048-ai's constants."""
    pairs = (_GAPLESS[:, 1:] == _GAPLESS[:, :-1]) & (_GAPLESS[:, 1:] > 0)
    mergeable = (np.pad(pairs, ((0, 0), (1, 0))) | np.pad(pairs, ((0, 0), (0, 1)))).sum(axis=1)
    steps = np.diff(_RANKS**4, axis=1)
    disorder = np.minimum(steps.clip(min=0).sum(axis=1), -steps.clip(max=0).sum(axis=1))
    empty = (_RANKS == 0).sum(axis=1)
    weight = (_RANKS**3.5).sum(axis=1)
    # Whole numbers, so that every machine finds the same move.
    value = 200_000 + 270 * empty + 700 * mergeable - 47 * disorder - 11 * weight
    return value.round().astype(np.int32)


_RANKS = np.arange(65536)[:, None] >> np.array([0, 4, 8, 12]) & 15
_GAPLESS = np.take_along_axis(_RANKS, np.argsort(_RANKS == 0, axis=1, kind="stable"), axis=1)
_LEFT, _RIGHT, _GAIN = _row_tables()
_VALUE = _row_values()

compiling.watch()
compiled = njit(nogil=True, cache=True)


@compiled
def transpose(board: int) -> int:
    swap = (board ^ board >> 12) & 0x0000F0F00000F0F0
    board ^= swap ^ swap << 12
    swap = (board ^ board >> 24) & 0x00000000FF00FF00
    return board ^ swap ^ swap << 24


@compiled
def slide_packed(board: int, direction: int) -> int:
    vertical = direction % 2 == 0
    rows = transpose(board) if vertical else board
    slid = 0
    for shift in range(0, 64, 16):
        row = rows >> shift & 0xFFFF
        slid |= (_RIGHT[row] if 1 <= direction <= 2 else _LEFT[row]) << shift
    return transpose(slid) if vertical else slid


@compiled
def gain_of(board: int, direction: int) -> int:
    rows = transpose(board) if direction % 2 == 0 else board
    gain = 0
    for shift in range(0, 64, 16):
        gain += _GAIN[rows >> shift & 0xFFFF]
    return gain


@compiled
def _evaluate(board: int) -> float:
    columns = transpose(board)
    value = 0
    for shift in range(0, 64, 16):
        value += _VALUE[board >> shift & 0xFFFF] + _VALUE[columns >> shift & 0xFFFF]
    return max(value, 1.0)  # The worst living board still beats a dead one.


@compiled
def count_empty(board: int) -> int:
    empty = 0
    for shift in range(0, 64, 4):
        empty += board >> shift & 15 == 0
    return empty


@njit("float64(int64, int64, float64)", nogil=True, cache=True)
def value_of(afterstate: int, depth: int, likelihood: float) -> float:
    if depth == 0 or likelihood < UNLIKELY:
        return _evaluate(afterstate)
    empty = count_empty(afterstate)
    total = 0.0
    for shift in range(0, 64, 4):
        if afterstate >> shift & 15:
            continue
        for tile, chance in SPAWNS:
            board = afterstate | tile << shift
            best = 0.0
            for direction in range(4):
                slid = slide_packed(board, direction)
                if slid != board:
                    best = max(best, value_of(slid, depth - 1, likelihood * chance / empty))
            total += chance * best
    return total / empty


@njit("UniTuple(float64, 4)(int64, int64, int64[::1])", nogil=True, cache=True)
def _outlook(
    afterstate: int, depth: int, budget: NDArray[np.int64]
) -> tuple[float, float, float, float]:
    """The value, then an `Outlook`'s fields. Each spawn takes one from `budget[0]`."""
    empty = count_empty(afterstate)
    if depth == 0:
        return _evaluate(afterstate), 1.0, 0.0, float(empty)
    value = alive = gain = room = 0.0
    budget[0] -= 2 * empty
    for shift in range(0, 64, 4):
        if afterstate >> shift & 15 or budget[0] < 0:
            continue
        for tile, chance in SPAWNS:
            board = afterstate | tile << shift
            best = (0.0, 0.0, 0.0, 0.0)
            for direction in range(4):
                slid = slide_packed(board, direction)
                if slid == board:
                    continue
                line = _outlook(slid, depth - 1, budget)
                if line[0] > best[0]:
                    best = (line[0], line[1], line[2] + gain_of(board, direction), line[3])
            value += chance * best[0]
            alive += chance * best[1]
            gain += chance * best[2]
            room += chance * best[3]
    return value / empty, alive / empty, gain / empty, room / empty


@compiled
def spawn(afterstate: int) -> int:
    shift = 4 * np.random.randint(16)
    while afterstate >> shift & 15:
        shift = 4 * np.random.randint(16)
    return afterstate | (1 if np.random.randint(10) else 2) << shift
