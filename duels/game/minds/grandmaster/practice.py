"""Teaches the network by self-play: TD(½) on afterstates.

A game is cut into *stretches*, in each of which the tiles' sum grows by 1,024. Each stretch keeps
the latest boards that entered it, and an episode plays from one of those to the stretch's end. So
the network practises most where it falls most, however seldom a whole game would get there.

Some episodes take over from a player with other habits, since the coach must judge those boards
too, and a search goes wrong wherever it can reach one that the network has never seen.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from duels.game.minds.grandmaster.network import (
    BLOCKED,
    answer,
    logit_of,
    place_of_sum,
    sights,
    squash,
    sum_of,
)
from duels.game.minds.grandmaster.weights import MOST_SUM, SIZE
from duels.game.minds.network import turn
from duels.game.minds.search import compiled, slide_packed, spawn, value_of
from duels.game.minds.training import seed_numba
from duels.game.minds.weights import ONE, FineWeights, Weights, rounded

ROUND = 1_000_000  # Moves. Two learners share a round, and then take the mean of their weights.
LEARNERS = 2
ROUNDS_TO_A_CHECKPOINT = 50
# Stages of a tenth each, by the 256ths of an error that each weight moves by.
RATES = (64, 56, 48, 40, 32, 24, 18, 12, 7, 3)

HORIZON = 1_000  # Moves. A fall this far off costs about a third as much as a fall now.
STEP = 48  # Moves between lessons, which are quick while those moves' weights are in the cache.

STRETCH = 1024
STRETCHES = MOST_SUM // STRETCH
KEPT = 2048  # Boards to a stretch.
# Few games go far beyond 32768, and those few repeat what the network knows.
ATTENTION = np.where(np.arange(STRETCHES) <= 32, 1.0, 0.15)

ONE_STRAY_IN = 6
TAKE_OVERS = 4
LONGEST_STRAY = 400  # Moves.
MOST_BLUR = 40_000


class Learner(NamedTuple):
    weights: FineWeights
    starts: NDArray[np.int64]  # The afterstates that each stretch keeps, as a ring.
    entered: NDArray[np.int64]  # How many have entered each.
    falls: NDArray[np.int64]  # The share of each one's recent episodes, out of `ONE`.


def train(seed: int, rounds: int, checkpoint: Path, advance: Callable[[int], object]) -> Weights:
    """The same seed and number of rounds give the same weights, on any number of cores and however
    often it goes on from its checkpoint. `advance` counts rounds."""
    done, learners = _resume(checkpoint, seed, rounds) if checkpoint.exists() else (0, _begin())
    advance(done)
    with ThreadPoolExecutor(LEARNERS) as threads:
        for round_ in range(done, rounds):
            seeds = np.random.SeedSequence([seed, round_]).generate_state(LEARNERS).tolist()
            share = partial(_practise, ROUND // LEARNERS, RATES[len(RATES) * round_ // rounds])
            list(threads.map(share, learners, seeds))
            _meet(*(learner.weights for learner in learners))
            advance(1)
            if (round_ + 1) % ROUNDS_TO_A_CHECKPOINT == 0 or round_ + 1 == rounds:
                _save(checkpoint, seed, rounds, round_ + 1, learners)
    return rounded(learners[0].weights)


class OtherRun(Exception):
    """The checkpoint is of another seed or length."""


def _begin() -> list[Learner]:
    first = Learner(
        np.zeros(SIZE, np.int32),
        np.zeros((STRETCHES, KEPT), np.int64),
        np.zeros(STRETCHES, np.int64),
        np.full(STRETCHES, ONE // 10),
    )
    return [deepcopy(first) for _ in range(LEARNERS)]


def _save(checkpoint: Path, seed: int, rounds: int, done: int, learners: list[Learner]) -> None:
    unfinished = checkpoint.with_suffix(".part")
    with unfinished.open("wb") as file:
        np.savez(file, [seed, rounds, done], *zip(*learners, strict=True))
    unfinished.replace(checkpoint)


def _resume(checkpoint: Path, seed: int, rounds: int) -> tuple[int, list[Learner]]:
    with np.load(checkpoint) as stored:
        (*run, done), *parts = stored.values()
    if run != [seed, rounds]:
        raise OtherRun
    return int(done), [Learner(*own) for own in zip(*parts, strict=True)]


@compiled
def _meet(one: FineWeights, other: FineWeights) -> None:
    for place in range(SIZE):
        one[place] = other[place] = (one[place] + other[place]) // 2


@compiled
def _practise(enough: int, rate: int, learner: Learner, seed: int) -> None:
    seed_numba(seed)
    moves, strayed = 0, np.zeros(LONGEST_STRAY, np.int64)
    while moves < enough:
        stretch = _choose_stretch(learner)
        start = _start_of(learner, stretch)
        if np.random.randint(ONE_STRAY_IN):
            played, has_fallen = _episode(learner, start, STRETCH, rate)
            learner.falls[stretch] += (ONE * has_fallen - learner.falls[stretch]) // 512
            moves += played
            continue
        start = _start_of(learner, stretch >> np.random.randint(5))  # Weak players stay low.
        count = stray(learner.weights, start, strayed)
        for _ in range(TAKE_OVERS):
            most = STEP if np.random.randint(8) else STRETCH
            moves += _episode(learner, strayed[np.random.randint(count)], most, rate)[0]


@compiled
def _choose_stretch(learner: Learner) -> int:
    shares = np.sqrt(learner.falls + ONE // 256) * ATTENTION
    shares[1:] *= np.minimum(learner.entered[1:], 50) / 50
    sums = np.cumsum(shares.astype(np.int64))
    return np.searchsorted(sums, np.random.randint(sums[-1]), side="right")


@compiled
def _start_of(learner: Learner, stretch: int) -> int:
    kept = min(learner.entered[stretch], KEPT)
    return learner.starts[stretch, np.random.randint(kept)] if kept else spawn(0)


@compiled
def stray(weights: Weights | FineWeights, afterstate: int, played: NDArray[np.int64]) -> int:
    """Play on as a person might: by the network or the classic search, with slips. Notes each
    afterstate from the given one on, and gives their number."""
    manner, slips = np.random.randint(3), np.random.randint(1000) >> np.random.randint(7)
    blur = np.random.randint(MOST_BLUR) >> np.random.randint(5)
    for move in range(len(played)):
        played[move] = afterstate
        board, highest, is_slip = spawn(afterstate), -np.inf, np.random.randint(1000) < slips
        for direction in range(4):
            slid = slide_packed(board, direction)
            if slid == board:
                continue
            if is_slip:
                seen = np.random.random()
            elif manner == 2:
                seen = logit_of(weights, slid)
            else:
                seen = value_of(slid, manner, 1.0) + np.random.randint(blur + 1)
            if seen > highest:
                highest, afterstate = seen, slid
        if highest == -np.inf:
            return move + 1
    return len(played)


@compiled
def _episode(learner: Learner, afterstate: int, most: int, rate: int) -> tuple[int, bool]:
    """Play and learn to the stretch's end, or for about `most` moves. Gives the number played,
    and whether it fell."""
    weights, total = learner.weights, sum_of(afterstate)
    following, moves = total // STRETCH + 1, 0
    played, totals = np.zeros((2, STEP), np.int64)
    while True:
        for move in range(STEP):
            played[move], totals[move] = afterstate, total
            board = spawn(afterstate)
            total += 2 if (board ^ afterstate) & 0x1111111111111111 else 4
            afterstate, logit = answer(weights, board)
            if logit == BLOCKED or total >= following * STRETCH:
                break
        _learn(weights, played[: move + 1], totals, squash(weights, logit, total), rate)
        moves += move + 1
        if logit == BLOCKED:
            return moves, True
        if total >= following * STRETCH:
            if following < STRETCHES:
                learner.starts[following, learner.entered[following] % KEPT] = afterstate
                learner.entered[following] += 1
            return moves, False
        if moves >= most:
            return moves, False


@compiled
def _learn(
    weights: FineWeights,
    played: NDArray[np.int64],
    totals: NDArray[np.int64],
    worth: int,
    rate: int,
) -> None:
    """Backwards from the `worth` that followed the last move."""
    for move in range(len(played) - 1, -1, -1):
        afterstate, total = played[move], totals[move]
        worth += (ONE - worth + HORIZON // 2) // HORIZON
        thought = squash(weights, logit_of(weights, afterstate), total)
        nudge = (worth - thought) * rate + 128 >> 8
        weights[place_of_sum(total)] += nudge
        for step in range(8):
            afterstate = turn(afterstate, step)
            for place in sights(afterstate):
                weights[place] += nudge
        worth = (worth + thought) // 2
