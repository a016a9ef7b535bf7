"""Reads the network, on boards packed as in `minds.search`."""

import numpy as np

from duels.game.minds.grandmaster.weights import (
    FIRST_FOUR,
    FIRST_SUM,
    FOUR,
    KINDS,
    LOGIT_BITS,
    MOST_SUM,
    SIX,
    SUM_STEP,
)
from duels.game.minds.network import turn
from duels.game.minds.search import compiled, slide_packed
from duels.game.minds.weights import COARSE, LOGISTIC, WIDEST, FineWeights, Weights

BLOCKED = -(2**62)  # The logit of a board with no move.
BETWEEN = LOGIT_BITS - 8  # Bits of a logit that fall between two entries of `LOGISTIC`.

# Any three cells in a row, as a number under 1,000.
_THREE = (np.arange(4096)[:, None] >> np.array([0, 4, 8]) & 15).clip(max=KINDS - 1)
_THREE = (_THREE @ KINDS ** np.arange(3)).astype(np.uint16)


@compiled
def sights(board: int) -> tuple[int, ...]:
    """Each pattern's place in the weights. Those of six are a line with the next one's first two
    cells, and a block of 2×3. Those of four are a line and a square. Each comes twice."""
    first, second, third = board & 0xFFF, board >> 16 & 0xFFF, board >> 32 & 0xFFF
    top, middle = _THREE[first] * KINDS**3, _THREE[second] * KINDS**3
    return (
        top + _THREE[board >> 12 & 0xFFF],
        middle + _THREE[board >> 28 & 0xFFF] + SIX,
        top + _THREE[second] + 2 * SIX,
        middle + _THREE[third] + 3 * SIX,
        (board & 0xFFFF) + FIRST_FOUR,
        (board >> 16 & 0xFFFF) + FIRST_FOUR + FOUR,
        (first & 0xFF | (second & 0xFF) << 8) + FIRST_FOUR + 2 * FOUR,
        (first >> 4 | second >> 4 << 8) + FIRST_FOUR + 3 * FOUR,
    )


@compiled
def logit_of(weights: Weights | FineWeights, afterstate: int) -> int:
    """Less the weight of its sum, which is the same after every move from one board."""
    logit = 0
    for step in range(8):
        afterstate = turn(afterstate, step)
        for place in sights(afterstate):
            logit += weights[place]
    return logit


@compiled
def place_of_sum(total: int) -> int:
    return FIRST_SUM + min(total, MOST_SUM - 1) // SUM_STEP


@compiled
def squash(weights: Weights | FineWeights, logit: int, total: int) -> int:
    """The worth, from 0 to `ONE`, of a board with this logit whose tiles add up to `total`."""
    if logit == BLOCKED:
        return 0
    logit = logit + weights[place_of_sum(total)] >> (COARSE if weights.itemsize == 4 else 0)
    logit = min(max(logit, -WIDEST << BETWEEN), (WIDEST << BETWEEN) - 1)
    entry, part = (logit >> BETWEEN) + WIDEST, logit & (1 << BETWEEN) - 1
    return LOGISTIC[entry] + ((LOGISTIC[entry + 1] - LOGISTIC[entry]) * part >> BETWEEN)


@compiled
def answer(weights: Weights | FineWeights, board: int) -> tuple[int, int]:
    """The afterstate that the network likes best with no search, and its logit."""
    best, highest = board, BLOCKED
    for direction in range(4):
        slid = slide_packed(board, direction)
        logit = logit_of(weights, slid) if slid != board else BLOCKED
        if logit > highest:
            best, highest = slid, logit
    return best, highest


@compiled
def one_spawn_deep(weights: Weights | FineWeights, afterstate: int, total: int) -> int:
    """The worth to expect, once the next tile has had its `answer`."""
    worth = empty = 0
    for shift in range(0, 64, 4):
        if not afterstate >> shift & 15:
            empty += 1
            worth += 9 * squash(weights, answer(weights, afterstate | 1 << shift)[1], total)
            worth += squash(weights, answer(weights, afterstate | 2 << shift)[1], total)
    return worth // (10 * empty)


@compiled
def sum_of(board: int) -> int:
    total = 0
    for shift in range(0, 64, 4):
        total += 1 << (board >> shift & 15) & ~1
    return total
