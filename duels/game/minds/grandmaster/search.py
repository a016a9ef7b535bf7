"""Expectimax over the network. *Depth* counts the spawns looked through."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from duels.game.minds.grandmaster.network import BLOCKED, logit_of, one_spawn_deep, sum_of
from duels.game.minds.grandmaster.weights import LOGIT_BITS, shipped
from duels.game.minds.search import LARGEST_TILE, compiled, pack, slide_packed
from duels.game.minds.weights import ONE, Weights
from duels.game.rules.board import Cells, Direction

DIRECTIONS = list(Direction)
# By the empty cells. A roomy board has far more spawns to look through, and little to fear.
DEPTHS = (4, 4, 4, 3, 3, 3, *[2] * 11)
SCAN_DEPTHS = (3, 2, 2, *[1] * 14)  # Quick enough for every move of a long game.
# An answer whose logit is this far below the best is not looked into, by the depth that is left.
MARGINS = (np.array([0, 0.2, 0.25, 0.3]) * 2**LOGIT_BITS).astype(np.int64)
# A move stays in the running if its logit is within about 1/N of the best, by the next depth.
CLOSENESS = np.array([0, 0, 2, 4, 6])
MEMORY = 4096  # Positions that one search remembers.


def choose(cells: Cells, depth: int | None = None) -> Direction:
    """The move on a board that is not blocked."""
    return DIRECTIONS[best_move(shipped(), pack(downgraded(cells)), depth or full_depth(cells))]


def evaluate_moves(cells: Cells, depth: int) -> dict[Direction, float]:
    """Each legal move's worth, from 0 to `ONE`."""
    found = worths(shipped(), pack(downgraded(cells)), depth).tolist()
    return {move: worth for move, worth in zip(DIRECTIONS, found, strict=True) if worth >= 0}


def full_depth(cells: Cells) -> int:
    return DEPTHS[cells.count(0)]


def downgraded(cells: Cells) -> Cells:
    """A board with the same legal moves, and no tile too large to pack. Where the large tiles
    skip a size, those above the gap are halved, which keeps their order and their pairs."""
    while (gap := max(cells)) > LARGEST_TILE:
        while gap in cells:
            gap //= 2
        cells = tuple(tile // 2 if tile > gap else tile for tile in cells)
    return cells


@compiled
def _logit_after(weights: Weights, board: int, direction: int) -> int:
    slid = slide_packed(board, direction)
    return logit_of(weights, slid) if slid != board else BLOCKED


@compiled
def _logits(weights: Weights, board: int) -> tuple[int, int, int, int]:
    return (
        _logit_after(weights, board, 0),
        _logit_after(weights, board, 1),
        _logit_after(weights, board, 2),
        _logit_after(weights, board, 3),
    )


@njit(
    "int64(Array(int16, 1, 'C', readonly=True), int64[:, ::1], int64, int64, int64)",
    nogil=True,
    cache=True,
)
def _expect(
    weights: Weights, seen: NDArray[np.int64], afterstate: int, total: int, depth: int
) -> int:
    """The worth of an afterstate. `seen` is the search's memory."""
    slot = (afterstate * -0x61C8864680B583EB >> 40) + depth & len(seen) - 1
    if seen[slot, 0] == afterstate and seen[slot, 1] & 7 == depth:
        return seen[slot, 1] >> 3
    if depth == 1:
        worth = one_spawn_deep(weights, afterstate, total)
    else:
        worth = empty = 0
        for shift in range(0, 64, 4):
            if afterstate >> shift & 15:
                continue
            empty += 1
            for tile, tenths in ((1, 9), (2, 1)):
                board, best = afterstate | tile << shift, 0
                left = max(depth - tile, 1)  # A 4 is rare, so it gets less of the time.
                logits = _logits(weights, board)
                for direction in range(4):
                    logit = logits[direction]
                    if logit != BLOCKED and logit >= max(logits) - MARGINS[left]:
                        slid = slide_packed(board, direction)
                        best = max(best, _expect(weights, seen, slid, total, left))
                worth += tenths * best
        worth //= 10 * empty
    seen[slot, 0], seen[slot, 1] = afterstate, worth << 3 | depth
    return worth


@compiled
def worths(weights: Weights, board: int, depth: int) -> NDArray[np.int64]:
    """By direction, with -1 for a slide that moves nothing."""
    found, total = np.full(4, -1), sum_of(board)
    seen = np.zeros((MEMORY if depth > 1 else 1, 2), np.int64)
    for direction in range(4):
        slid = slide_packed(board, direction)
        if slid != board:
            found[direction] = _expect(weights, seen, slid, total, depth)
    return found


@compiled
def best_move(weights: Weights, board: int, depth: int) -> int:
    """It looks deeper only at the moves that are still in the running."""
    found, total = worths(weights, board, 1), sum_of(board)
    seen = np.zeros((MEMORY if depth > 1 else 1, 2), np.int64)
    for deeper in range(2, depth + 1):
        best = found.max()
        is_running = found >= max(best - best * (ONE - best) // (ONE * CLOSENESS[deeper]), 0)
        if is_running.sum() == 1:
            break
        for direction in range(4):
            slid = slide_packed(board, direction)
            found[direction] = (
                _expect(weights, seen, slid, total, deeper) if is_running[direction] else -1
            )
    return int(found.argmax())
