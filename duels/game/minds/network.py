"""The search over a peak's `weights`, on boards packed as in `search`. Import it only to use it:
it loads Numba."""

from numba import njit

from duels.game.minds.features import rank
from duels.game.minds.search import compiled, count_empty, pack, slide_packed, transpose
from duels.game.minds.weights import (
    CHANCE,
    COARSE,
    HIGHEST_RANK,
    HURRY,
    LOGISTIC,
    ONE,
    WIDEST,
    WORTH,
    FineWeights,
    Weights,
    shipped,
)
from duels.game.rules.board import Cells, Direction, slide


def evaluate_moves(
    cells: Cells, goal: int, depth: int, head: int = WORTH
) -> dict[Direction, float]:
    """What the head makes of each legal move, from 0 to `ONE`, looking through `depth` spawns."""
    return {
        direction: expect(shipped(goal), rank(goal), pack(afterstate), depth)[head]
        for direction in Direction
        if (afterstate := slide(cells, direction).cells) != cells
    }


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
def is_summit(board: int, top: int) -> bool:
    """Whether a tile has the goal's rank, `top`, or more: only those carry when it is made up."""
    lift = (16 - top) * 0x0101010101010101
    even, odd = board & 0x0F0F0F0F0F0F0F0F, board >> 4 & 0x0F0F0F0F0F0F0F0F
    return (even + lift | odd + lift) & 0x1010101010101010 != 0


@compiled
def _summit_worth(board: int, top: int) -> int:
    """Every move adds a tile, so what the board holds beyond the goal tells how long it took."""
    spare = -(1 << top)
    for shift in range(0, 64, 4):
        spare += 1 << (board >> shift & 15) & ~1
    hurry = min(HURRY, 1 << top - 4)
    return ONE * hurry // (hurry + max(spare, 0))


@compiled
def _squash(logit: int) -> int:
    return LOGISTIC[min(max(logit, -WIDEST), WIDEST) + WIDEST]


@compiled
def look(weights: Weights | FineWeights, top: int, afterstate: int) -> tuple[int, int]:
    """Both heads, with no search."""
    if is_summit(afterstate, top):
        return _summit_worth(afterstate, top), ONE
    worth = chance = 0
    for step in range(8):
        afterstate = turn(afterstate, step)
        for row in sights(afterstate):
            worth += weights[row, WORTH]
            chance += weights[row, CHANCE]
    fine = COARSE if weights.itemsize == 4 else 0
    most = _summit_worth(afterstate, top) if top < HIGHEST_RANK else ONE
    return most * _squash(worth >> fine) // ONE, _squash(chance >> fine)


@njit("UniTuple(int64, 2)(int16[:, ::1], int64, int64, int64)", nogil=True, cache=True)
def expect(weights: Weights, top: int, afterstate: int, depth: int) -> tuple[int, int]:
    """Both heads, averaged over the next `depth` spawns, each answered by the worthiest move."""
    if depth == 0 or is_summit(afterstate, top):
        return look(weights, top, afterstate)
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
                    line = expect(weights, top, slid, depth - 1)
                    best = line if line[WORTH] > best[WORTH] else best
            worth += tenths * best[WORTH]
            chance += tenths * best[CHANCE]
    return worth // (10 * empty), chance // (10 * empty)
