"""Plays a position on many times, by a network with no search. That play never looks at what gives
the odds, so this can check them."""

from typing import NamedTuple

import numpy as np
from numba import njit

from duels.game.minds import network
from duels.game.minds.features import rank
from duels.game.minds.grandmaster import weights as ordinary
from duels.game.minds.grandmaster.network import BLOCKED, answer
from duels.game.minds.search import pack, slide_packed, spawn
from duels.game.minds.weights import WORTH, Weights, shipped
from duels.game.rules.board import Board, Direction, slide
from duels.game.rules.formats import PEAKS


class Outcome(NamedTuple):
    summits: float  # A share.
    moves: float  # Still to make, on average, in the games that got there.


def after(board: Board, move: Direction, goal: int, runs: int, seed: int = 0) -> Outcome:
    start, left = pack(slide(board.cells, move).cells), PEAKS[goal].move_cap - board.round - 1
    summits, moves = _play(shipped(goal), rank(goal), start, left, runs, seed)
    return Outcome(summits / runs, moves / max(summits, 1))


@njit
def _play(
    weights: Weights, top: int, start: int, most_moves: int, runs: int, seed: int
) -> tuple[int, int]:
    np.random.seed(seed)
    summits = moves = 0
    for _ in range(runs):
        afterstate, made, best = start, 0, 0
        while best >= 0 and made < most_moves and not network.is_summit(afterstate, top):
            board, best, made = spawn(afterstate), -1, made + 1
            for direction in range(4):
                slid = slide_packed(board, direction)
                worth = network.look(weights, top, slid)[WORTH] if slid != board else -1
                if worth > best:
                    best, afterstate = worth, slid
        if network.is_summit(afterstate, top):
            summits, moves = summits + 1, moves + made
    return summits, moves


def to_next_tile(board: Board, move: Direction, runs: int, seed: int) -> float:
    """The share of ordinary games that go on to double the largest tile."""
    start, top = pack(slide(board.cells, move).cells), rank(max(board.cells)) + 1
    return _count_arrivals(ordinary.shipped(), top, start, runs, seed) / runs


@njit
def _count_arrivals(weights: Weights, top: int, start: int, runs: int, seed: int) -> int:
    np.random.seed(seed)
    arrivals = 0
    for _ in range(runs):
        afterstate, logit = start, 0
        while logit != BLOCKED and not network.is_summit(afterstate, top):
            afterstate, logit = answer(weights, spawn(afterstate))
        arrivals += logit != BLOCKED
    return arrivals
