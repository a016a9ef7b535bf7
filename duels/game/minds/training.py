"""Teaches a peak's network by self-play: TD(λ) on afterstates, backwards through each game.

First it *practises*, and both heads learn. Half of those games are careless on purpose, since a
search goes wrong wherever it can reach a position that the network has never seen.

That leaves it hopeful about positions that only others get into, and the coach must judge those.
So then it *studies*: its play is fixed, it takes over other players' games, and `CHANCE` learns
how they end.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from duels.game.minds.features import rank
from duels.game.minds.network import is_summit, look, sights, turn
from duels.game.minds.search import compiled, pack, slide_packed, spawn, value_of
from duels.game.minds.weights import (
    CHANCE,
    COARSE,
    ONE,
    SHAPE,
    WORTH,
    FineWeights,
    Weights,
    rounded,
)
from duels.game.rules import formats

BATCH = 2_000
# Stages of a tenth each, by what they divide an error by for each weight.
PRACTICE = (32, 32, 32, 80, 80, 80, 240, 240, 800, 800)
STUDY = (32, 32, 32, 64, 64, 64, 160, 160, 480, 1600)
GAMES_TO_ONE_STUDIED, MOST_STUDIED = 4, 300_000
DOUBT = ONE // 16  # Taken from each weight before the study, so that what stays unseen looks bad.

MOST_BLUR = ONE // 2
MOST_SLIPS = 300  # Moves in a thousand that are made at random.
MOST_SEARCH_BLUR = 40_000
TAKE_OVERS = 16  # Positions drawn from a studied game. Few of the safe ones are played on.
SAFE = ONE * 9 // 10


def train(goal: int, seed: int, games: int, advance: Callable[[int], object]) -> Weights:
    """The same seed and number of games give the same weights. `advance` counts games played."""
    weights = np.zeros(SHAPE, np.int32)
    _in_stages(_practise, weights, goal, seed, games, PRACTICE, advance)
    weights = rounded(weights).astype(np.int32) << COARSE  # It must study the very play that ships.
    weights[:, CHANCE] -= DOUBT
    _in_stages(_study, weights, goal, seed, _studied(games), STUDY, advance)
    return rounded(weights)


def games_in_all(games: int) -> int:
    return games + _studied(games)


def _studied(games: int) -> int:
    return min(games // GAMES_TO_ONE_STUDIED, MOST_STUDIED)


def _in_stages(
    work: Callable[[FineWeights, int, int, int, int, int], None],
    weights: FineWeights,
    goal: int,
    seed: int,
    games: int,
    divisors: tuple[int, ...],
    advance: Callable[[int], object],
) -> None:
    peak = formats.PEAKS[goal]
    seed_numba(seed)
    for played in range(0, games, BATCH):
        batch, divisor = min(BATCH, games - played), divisors[10 * played // games]
        work(weights, rank(goal), pack(peak.start), peak.move_cap, batch, divisor)
        advance(batch)


@compiled
def seed_numba(seed: int) -> None:
    np.random.seed(seed)  # Numba's generator is its own, and one to a thread.


@compiled
def _practise(
    weights: FineWeights, top: int, start: int, move_cap: int, games: int, divisor: int
) -> None:
    played, best = np.zeros((2, move_cap), np.int64)
    for _ in range(games):
        manner = np.random.randint(4)
        blur = np.random.randint(MOST_BLUR) if manner == 1 else 0
        slips = np.random.randint(MOST_SLIPS) if manner == 2 else 0
        moves = _play(weights, top, spawn(start), blur, slips, played, best)
        _learn(weights, top, played[:moves], best[:moves], divisor)


@compiled
def _play(
    weights: FineWeights,
    top: int,
    afterstate: int,
    blur: int,
    slips: int,
    played: NDArray[np.int64],
    best: NDArray[np.int64],
) -> int:
    """Note each move's afterstate, and that of the best move there. Gives the number of moves."""
    for move in range(len(played)):
        board = spawn(afterstate)
        error = 1024 * ONE if slips and np.random.randint(1000) < slips else blur
        highest = highest_seen = -1
        for direction in range(4):
            slid = slide_packed(board, direction)
            if slid == board:
                continue
            worth = look(weights, top, slid)[WORTH]
            seen = worth + (np.random.randint(error) if error else 0)
            if worth > highest:
                highest, best[move] = worth, slid
            if seen > highest_seen:
                highest_seen, afterstate = seen, slid
        if highest < 0:
            return move
        played[move] = afterstate
        if is_summit(afterstate, top):
            return move + 1
    return len(played)


@compiled
def _learn(
    weights: FineWeights, top: int, played: NDArray[np.int64], best: NDArray[np.int64], divisor: int
) -> None:
    worth = chance = 0  # What followed the move in hand. After the last, a fall.
    for move in range(len(played) - 1, -1, -1):
        afterstate = played[move]
        thought = look(weights, top, afterstate)
        if is_summit(afterstate, top):
            worth, chance = thought
        else:
            _nudge(weights, afterstate, worth - thought[WORTH], chance - thought[CHANCE], divisor)
            worth, chance = (worth + thought[WORTH]) // 2, (chance + thought[CHANCE]) // 2
        if played[move] != best[move]:  # A careless move says nothing of the position before it.
            worth, chance = look(weights, top, best[move])


@compiled
def _study(
    weights: FineWeights, top: int, start: int, move_cap: int, games: int, divisor: int
) -> None:
    theirs, ours, unused = np.zeros((3, move_cap), np.int64)
    for _ in range(games):
        if np.random.randint(2):
            blur = np.random.randint(MOST_SEARCH_BLUR) >> np.random.randint(5)
            moves = _play_by_search(top, spawn(start), np.random.randint(2), blur, theirs)
        else:
            slips = np.random.randint(1000) >> np.random.randint(8)
            moves = _play(
                weights, top, spawn(start), np.random.randint(MOST_BLUR), slips, theirs, unused
            )
        for _ in range(TAKE_OVERS):
            move = np.random.randint(moves)
            ours[0] = theirs[move]
            if is_summit(ours[0], top) or (
                look(weights, top, ours[0])[CHANCE] > SAFE and np.random.randint(8)
            ):
                continue
            more = _play(weights, top, ours[0], 0, 0, ours[1 : move_cap - move], unused)
            _learn_chance(weights, top, ours[: 1 + more], divisor)


@compiled
def _play_by_search(
    top: int, afterstate: int, depth: int, blur: int, played: NDArray[np.int64]
) -> int:
    """As a classic level would. It has other habits than the network, as a person has."""
    for move in range(len(played)):
        board, highest = spawn(afterstate), -1.0
        for direction in range(4):
            slid = slide_packed(board, direction)
            if slid != board:
                seen = value_of(slid, depth, 1.0) + np.random.randint(blur + 1)
                if seen > highest:
                    highest, afterstate = seen, slid
        if highest < 0:
            return move
        played[move] = afterstate
        if is_summit(afterstate, top):
            return move + 1
    return len(played)


@compiled
def _learn_chance(weights: FineWeights, top: int, played: NDArray[np.int64], divisor: int) -> None:
    """With λ near 1, so that it trusts how the game ended above its own later guesses."""
    chance = 0
    for afterstate in played[::-1]:
        thought = look(weights, top, afterstate)[CHANCE]
        if is_summit(afterstate, top):
            chance = thought
        else:
            _nudge(weights, afterstate, 0, chance - thought, divisor)
            chance = (15 * chance + thought) // 16


@compiled
def _nudge(weights: FineWeights, afterstate: int, worth: int, chance: int, divisor: int) -> None:
    """Move each head by a part of its error."""
    worth, chance = (worth + divisor // 2) // divisor, (chance + divisor // 2) // divisor
    for step in range(8):
        afterstate = turn(afterstate, step)
        for row in sights(afterstate):
            weights[row, WORTH] += worth
            weights[row, CHANCE] += chance
