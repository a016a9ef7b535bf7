"""Fits the `forecast` to a network that has finished its practice.

It gathers boards of each class, from the network's games and from other players', and has the
network play each on for a few hundred moves. The classes are fitted from the last to the first, so
the forecast itself can tell how the rest of such a game would go.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from duels.game.minds.grandmaster.forecast import (
    CHANCE,
    CLASSES,
    KNOTS,
    POINTS,
    RANKS,
    Lines,
    class_of,
    rank_of_largest,
    read,
)
from duels.game.minds.grandmaster.network import BLOCKED, answer, one_spawn_deep, sum_of
from duels.game.minds.grandmaster.practice import LONGEST_STRAY, stray
from duels.game.minds.search import compiled, gain_of, slide_packed, spawn
from duels.game.minds.training import seed_numba
from duels.game.minds.weights import ONE, Weights

ALL_CLASSES = RANKS * CLASSES
BOARDS_TO_A_GAME = 3  # In each class.
STRAYS_TO_A_GAME, STRAY_EVERY = 8, 150  # Whole games by others; moves between their take-overs.
PLAY_OUT = 400  # Moves.
FEWEST_TO_A_POINT = 60  # Boards behind each point of a line.


def fit(weights: Weights, seed: int, games: int, advance: Callable[[int], object]) -> Lines:
    """The same weights, seed and number of games give the same lines. `advance` counts classes."""
    seed_numba(seed)
    boards, counts = _gather(weights, games)
    lines = np.zeros((2, ALL_CLASSES, KNOTS), np.int32)
    for class_ in reversed(range(ALL_CLASSES)):
        worths, *ends = _play_out(weights, lines, boards[class_, : counts[class_]])
        for head in (CHANCE, POINTS):
            if len(worths) >= FEWEST_TO_A_POINT:
                lines[head, class_] = _rising_line(worths, ends[head])
            elif class_ + 1 < ALL_CLASSES:
                lines[head, class_] = lines[head, class_ + 1]
        advance(1)
    lines[CHANCE] = lines[CHANCE].clip(max=ONE)
    return lines


def _rising_line(worths: NDArray[np.int64], ends: NDArray[np.int64]) -> NDArray[np.float64]:
    """From the origin, through the mean of each group of like worth."""
    order = worths.argsort(kind="stable")
    worths, ends = worths[order], ends[order]
    knots, firsts = np.linspace(0, ONE, KNOTS), [0]
    for first in worths.searchsorted(knots):
        if firsts[-1] + FEWEST_TO_A_POINT <= first <= len(worths) - FEWEST_TO_A_POINT:
            firsts.append(first)
    sizes = np.diff([*firsts, len(worths)])
    xs, ys = (np.add.reduceat(each, firsts) / sizes for each in (worths, ends))
    ys = (np.maximum.accumulate(ys) + np.minimum.accumulate(ys[::-1])[::-1]) / 2
    return np.interp(knots, [0, *xs, ONE], [0, *ys, ys[-1] * ONE / max(xs[-1], 1)])


@compiled
def _gather(weights: Weights, games: int) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """A fair sample of each class's boards, and how many of them it has met."""
    boards = np.zeros((ALL_CLASSES, BOARDS_TO_A_GAME * games), np.int64)
    counts, strayed = np.zeros(ALL_CLASSES, np.int64), np.zeros(4096, np.int64)
    for _ in range(games):
        for _ in range(STRAYS_TO_A_GAME):
            _sample(boards, counts, strayed[: stray(weights, spawn(0), strayed)])
        afterstate, logit = spawn(0), 0
        while logit != BLOCKED:
            if not np.random.randint(STRAY_EVERY):
                moves = stray(weights, afterstate, strayed[:LONGEST_STRAY])
                _sample(boards, counts, strayed[:moves])
            strayed[0] = afterstate
            _sample(boards, counts, strayed[:1])
            afterstate, logit = answer(weights, spawn(afterstate))
    return boards, counts


@compiled
def _sample(
    boards: NDArray[np.int64], counts: NDArray[np.int64], afterstates: NDArray[np.int64]
) -> None:
    for afterstate in afterstates:
        board = spawn(afterstate)
        class_ = class_of(rank_of_largest(board), sum_of(board))
        counts[class_] += 1
        is_full = counts[class_] > boards.shape[1]
        place = np.random.randint(counts[class_]) if is_full else counts[class_] - 1
        if place < boards.shape[1]:
            boards[class_, place] = board


@compiled
def _play_out(weights: Weights, lines: Lines, boards: NDArray[np.int64]) -> NDArray[np.int64]:
    """The worth of a move from each board, then what came of it, by `CHANCE` and `POINTS`."""
    found, count = np.zeros((3, len(boards)), np.int64), 0
    for board in boards:
        rank, total, direction = rank_of_largest(board), sum_of(board), np.random.randint(4)
        afterstate = slide_packed(board, direction)
        if afterstate == board or np.random.randint(2):
            afterstate = answer(weights, board)[0]
        if afterstate != board and rank_of_largest(afterstate) == rank:
            found[0, count] = one_spawn_deep(weights, afterstate, total)
            found[1 + CHANCE, count], found[1 + POINTS, count] = _end_of(
                weights, lines, board, afterstate
            )
            count += 1
    return found[:, :count]


@compiled
def _end_of(weights: Weights, lines: Lines, board: int, afterstate: int) -> tuple[int, int]:
    rank = rank_of_largest(board)
    first_class, points, moves = class_of(rank, sum_of(board)), 0, 0
    while True:
        points += _gain_between(board, afterstate)
        board, moves = spawn(afterstate), moves + 1
        afterstate, logit = answer(weights, board)
        if logit != BLOCKED and moves % PLAY_OUT:
            continue
        total, is_made = sum_of(board), rank_of_largest(afterstate) > rank
        if logit == BLOCKED:
            return ONE * is_made, points
        class_ = class_of(rank_of_largest(board), total)
        if class_ > first_class:
            worth = one_spawn_deep(weights, afterstate, total)
            chance = ONE if is_made else min(read(lines, CHANCE, class_, worth), ONE)
            return chance, points + read(lines, POINTS, class_, worth)


@compiled
def _gain_between(board: int, afterstate: int) -> int:
    for direction in range(4):
        if slide_packed(board, direction) == afterstate:
            return gain_of(board, direction)
    return 0
