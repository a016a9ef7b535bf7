"""What `network` finds one spawn deep, to the last digit, by NumPy alone. The guide needs that
with every move's reply, in a web process, where Numba would cost a second and 100 MB."""

import numpy as np

from duels.game.minds.weights import HURRY, LOGISTIC, ONE, WIDEST, shipped
from duels.game.rules.board import Cells, Direction, Spawn, slide, with_tile
from duels.game.rules.formats import HIGHEST

Heads = tuple[int, int]  # By `WORTH` and `CHANCE`.

_TENTHS = {2: 9, 4: 1}
_PATTERNS = [(0, 1, 2, 3, 4), (4, 5, 6, 7, 8), (0, 1, 2, 4, 5), (4, 5, 6, 8, 9)]
_GRID = np.arange(16).reshape(4, 4)
_SYMMETRIES = [np.rot90(grid, turns).ravel() for grid in (_GRID, _GRID.T) for turns in range(4)]
_SIGHTS = np.array(_SYMMETRIES)[:, _PATTERNS]
_FIRST_ROWS = 16**5 * np.arange(4)


def evaluate_moves(cells: Cells, goal: int) -> dict[Direction, Heads]:
    return {
        direction: _expect(afterstate, goal)
        for direction in Direction
        if (afterstate := slide(cells, direction).cells) != cells
    }


def _after_each_tile(afterstate: Cells, goal: int) -> dict[Spawn, Heads]:
    """Of the worthiest answer to each tile that can follow a slide."""
    spawns = [Spawn(cell, value) for cell in range(16) if not afterstate[cell] for value in _TENTHS]
    answers = [
        (spawn, slid)
        for spawn in spawns
        for cells in [with_tile(afterstate, spawn)]
        for direction in Direction
        if (slid := slide(cells, direction).cells) != cells
    ]
    best = dict.fromkeys(spawns, (0, 0))
    for (spawn, _), heads in zip(answers, _look([slid for _, slid in answers], goal), strict=True):
        best[spawn] = max(best[spawn], heads, key=lambda each: each[0])
    return best


def _expect(afterstate: Cells, goal: int) -> Heads:
    if goal in afterstate:
        return _look([afterstate], goal)[0]
    found = _after_each_tile(afterstate, goal)
    worth, chance = (
        sum(_TENTHS[spawn.value] * heads[head] for spawn, heads in found.items())
        // (10 * afterstate.count(0))
        for head in range(2)
    )
    return worth, chance


def _look(afterstates: list[Cells], goal: int) -> list[Heads]:
    ranks = np.log2(np.array(afterstates).reshape(-1, 16).clip(min=1)).astype(np.int64)
    rows = ranks[:, _SIGHTS] @ 16 ** np.arange(5) + _FIRST_ROWS
    logits = shipped(goal)[rows].sum(axis=(1, 2)).clip(-WIDEST, WIDEST)
    found = zip(afterstates, LOGISTIC[logits + WIDEST].tolist(), strict=True)
    return [_heads(cells, goal, *squashed) for cells, squashed in found]


def _heads(cells: Cells, goal: int, worth: int, chance: int) -> Heads:
    hurry = min(HURRY, goal // 16)
    most = ONE * hurry // (hurry + max(sum(cells) - goal, 0))
    if goal in cells:
        return most, ONE
    return most * worth // ONE if goal < HIGHEST else worth, chance
