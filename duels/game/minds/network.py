"""Summit's learned network, and the search over it. Import it only to use it: it loads Numba.

It looks at a board after a slide, packed as in `search`, through four patterns of five cells in
each of the board's eight symmetries. Each of the 32 sights has a weight for each of two heads, and
a head's sum is a logit. All is in whole numbers, so that every machine finds the same move.
"""

from functools import cache
from pathlib import Path
from typing import IO

import numpy as np
from numba import njit
from numpy.typing import NDArray

from duels.game.minds.search import compiled, count_empty, pack, slide_packed, transpose
from duels.game.rules.board import Cells, Direction, slide

Weights = NDArray[np.int32]

SHIPPED = Path(__file__).with_name("summit.npz")
SHAPE = (4 * 16**5, 2)

WORTH = 0  # The head that chooses moves: a summit is worth more the sooner it comes.
CHANCE = 1  # The head that gives the chance of a summit, if `WORTH` alone chooses from here on.

ONE = 2**20  # Certainty, and also a logit of 1.
COARSE = 12  # Bits that a weight needs only while it learns.
WIDEST = 12 * ONE >> COARSE
HURRY = 500  # A summit with small tiles adding up to this much beside it is worth a half.

_LOGISTIC = np.rint(ONE / (1 + np.exp(np.arange(WIDEST, -WIDEST - 1, -1) / (ONE >> COARSE))))
_LOGISTIC = _LOGISTIC.astype(np.int32)


def evaluate_moves(cells: Cells, depth: int, head: int = WORTH) -> dict[Direction, float]:
    """What the head makes of each legal move, from 0 to `ONE`, looking through `depth` spawns."""
    return {
        direction: expect(shipped(), pack(afterstate), depth)[head]
        for direction in Direction
        if (afterstate := slide(cells, direction).cells) != cells
    }


@cache
def shipped() -> Weights:
    return load(SHIPPED)


def load(path: Path) -> Weights:
    with np.load(path) as stored:
        weights = stored["weights"].T.astype(np.int32, order="C")
    weights <<= COARSE
    return weights


def save(weights: Weights, file: IO[bytes]) -> None:
    np.savez_compressed(file, weights=rounded(weights).T.astype(np.int16, order="C"))


def rounded(weights: Weights) -> Weights:
    return (weights + (1 << COARSE - 1)) >> COARSE


@compiled
def sights(board: int) -> tuple[int, int, int, int]:
    """Cells 0 1 2 3 4, 4 5 6 7 8, 0 1 2 4 5 and 4 5 6 8 9, each as a row of the weights."""
    lower = board >> 16
    return (
        board & 0xFFFFF,
        lower & 0xFFFFF | 0x100000,
        board & 0xFFF | board >> 4 & 0xFF000 | 0x200000,
        lower & 0xFFF | lower >> 4 & 0xFF000 | 0x300000,
    )


@compiled
def turn(board: int, step: int) -> int:
    """Steps 0 to 7, one upon another, go through all the symmetries."""
    if step % 2:
        return transpose(board)
    board = (board & 0x0F0F0F0F0F0F0F0F) << 4 | board >> 4 & 0x0F0F0F0F0F0F0F0F
    return (board & 0x00FF00FF00FF00FF) << 8 | board >> 8 & 0x00FF00FF00FF00FF


@compiled
def is_summit(board: int) -> bool:
    return board >> 3 & board >> 2 & (board >> 1 | board) & 0x1111111111111111 != 0  # Rank 13 up.


@compiled
def _summit_worth(board: int) -> int:
    """Every move adds a tile, so the tiles left beside 8192 tell how long the climb took."""
    spare = 0
    for shift in range(0, 64, 4):
        tile = board >> shift & 15
        if 0 < tile < 13:
            spare += 1 << tile
    return ONE * HURRY // (HURRY + spare)


@compiled
def _squash(logit: int) -> int:
    return _LOGISTIC[min(max(logit >> COARSE, -WIDEST), WIDEST) + WIDEST]


@compiled
def look(weights: Weights, afterstate: int) -> tuple[int, int]:
    """Both heads, with no search."""
    if is_summit(afterstate):
        return _summit_worth(afterstate), ONE
    worth = chance = 0
    for step in range(8):
        afterstate = turn(afterstate, step)
        for row in sights(afterstate):
            worth += weights[row, WORTH]
            chance += weights[row, CHANCE]
    return _squash(worth), _squash(chance)


@njit("UniTuple(int64, 2)(int32[:, ::1], int64, int64)", nogil=True, cache=True)
def expect(weights: Weights, afterstate: int, depth: int) -> tuple[int, int]:
    """Both heads, averaged over the next `depth` spawns, each answered by the worthiest move."""
    if depth == 0 or is_summit(afterstate):
        return look(weights, afterstate)
    empty = count_empty(afterstate)
    worth = chance = 0
    for shift in range(0, 64, 4):
        if afterstate >> shift & 15:
            continue
        for tile, tenths in ((1, 9), (2, 1)):
            board = afterstate | tile << shift
            best = (0, 0)
            for direction in range(4):
                slid = slide_packed(board, direction)
                if slid != board:
                    line = expect(weights, slid, depth - 1)
                    best = line if line[WORTH] > best[WORTH] else best
            worth += tenths * best[WORTH]
            chance += tenths * best[CHANCE]
    return worth // (10 * empty), chance // (10 * empty)
