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
BOARDS_TO_A_GAME = 3  # In each band of each class.
SAFE = int(0.85 * ONE)  # Lower worths are rare, so they are gathered in a band of their own.
STRAYS_TO_A_GAME, STRAY_EVERY = 8, 150  # Whole games by others; moves between their take-overs.
PLAY_OUT = 400  # Moves.
FEWEST_TO_A_POINT = 60  # Boards behind each point of a line.


def fit(weights: Weights, seed: int, games: int, advance: Callable[[int], object]) -> Lines:
    """The same weights, seed and number of games give the same lines. `advance` counts classes."""
    seed_numba(seed)
    moves, counts = _gather(weights, games)
    lines = np.zeros((2, ALL_CLASSES, KNOTS), np.int32)
    for class_ in reversed(range(ALL_CLASSES)):
        own = np.concatenate([moves[class_, band, : counts[class_, band]] for band in (0, 1)])
        ends = _play_out(weights, lines, own)
        for head in (CHANCE, POINTS):
            if len(own) >= FEWEST_TO_A_POINT:
                lines[head, class_] = _rising_line(own[:, -1], ends[head])
            elif class_ + 1 < ALL_CLASSES:
                lines[head, class_] = lines[head, class_ + 1]
        lines[CHANCE, class_] = lines[CHANCE, class_].clip(max=ONE)
        advance(1)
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
    """By class and band: a fair sample of the moves, and how many of them it has met. A move is a
    board, an afterstate, and its worth."""
    moves = np.zeros((ALL_CLASSES, 2, BOARDS_TO_A_GAME * games, 3), np.int64)
    counts, strayed = np.zeros((ALL_CLASSES, 2), np.int64), np.zeros(4096, np.int64)
    for _ in range(games):
        for _ in range(STRAYS_TO_A_GAME):
            _sample(weights, moves, counts, strayed[: stray(weights, spawn(0), strayed)])
        afterstate, logit = spawn(0), 0
        while logit != BLOCKED:
            if not np.random.randint(STRAY_EVERY):
                length = stray(weights, afterstate, strayed[:LONGEST_STRAY])
                _sample(weights, moves, counts, strayed[:length])
            strayed[0] = afterstate
            _sample(weights, moves, counts, strayed[:1])
            afterstate, logit = answer(weights, spawn(afterstate))
    return moves, counts


@compiled
def _sample(
    weights: Weights,
    moves: NDArray[np.int64],
    counts: NDArray[np.int64],
    afterstates: NDArray[np.int64],
) -> None:
    """From the board that follows each, it takes the network's move or a random one."""
    for before in afterstates:
        board = spawn(before)
        afterstate = slide_packed(board, np.random.randint(4))
        if afterstate == board or np.random.randint(2):
            afterstate = answer(weights, board)[0]
        rank, total = rank_of_largest(board), sum_of(board)
        if afterstate == board or rank_of_largest(afterstate) > rank:
            continue
        worth = one_spawn_deep(weights, afterstate, total)
        class_, band = class_of(rank, total), int(worth >= SAFE)
        met = counts[class_, band]
        counts[class_, band] += 1
        place = met if met < moves.shape[2] else np.random.randint(met + 1)
        if place < moves.shape[2]:
            moves[class_, band, place] = board, afterstate, worth


@compiled
def _play_out(weights: Weights, lines: Lines, moves: NDArray[np.int64]) -> NDArray[np.int64]:
    """What came of each, by `CHANCE` and `POINTS`."""
    ends = np.zeros((2, len(moves)), np.int64)
    for number, (board, afterstate, _) in enumerate(moves):
        ends[CHANCE, number], ends[POINTS, number] = _end_of(weights, lines, board, afterstate)
    return ends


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
            chance, more = read(lines, class_, worth)
            return ONE if is_made else chance, points + more


@compiled
def _gain_between(board: int, afterstate: int) -> int:
    for direction in range(4):
        if slide_packed(board, direction) == afterstate:
            return gain_of(board, direction)
    return 0
