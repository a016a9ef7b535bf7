"""Play policies on the same seeds, and compare them seed by seed."""

import hashlib
import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from random import Random
from statistics import fmean, stdev
from typing import Any

from arcade.base.types import Json
from duels.game.minds import engine
from duels.game.record import manifest
from duels.game.record.chain import EventType
from duels.game.record.manifest import Opponent
from duels.game.record.scribe import Scribe
from duels.game.rules import spawns
from duels.game.rules.board import Board, Direction, is_blocked, legal_moves, play, slide

Policy = Callable[[Board], Direction]

# Student's t for a two-sided 95% interval, by degrees of freedom from 1.
_T_95 = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228)


def random_move(board: Board) -> Direction:
    return Random(repr(board)).choice(legal_moves(board.cells))


def greedy_move(board: Board) -> Direction:
    return max(legal_moves(board.cells), key=lambda move: slide(board.cells, move).gain)


POLICIES: dict[str, Policy] = {
    "random": random_move,
    "greedy": greedy_move,
    **{level: partial(engine.choose, level=level) for level in engine.LEVELS},
}


@dataclass(frozen=True)
class Turn:
    before: Board
    direction: Direction
    after: Board
    seconds: float


@dataclass(frozen=True)
class Run:
    """How one game ended, and the time spent choosing its moves."""

    board: Board
    seconds: float
    directions: tuple[Direction, ...] = ()


def seed_number(number: int) -> bytes:
    return hashlib.sha256(f"bench:{number}".encode()).digest()


def turns(policy: Policy, seed: bytes, move_cap: int) -> Iterator[Turn]:
    board = spawns.starting_board(seed)
    while board.round < move_cap and not is_blocked(board.cells):
        started = time.perf_counter()
        direction = policy(board)
        seconds = time.perf_counter() - started
        after, _ = play(board, direction, spawns.after_move(seed, board.round))
        yield Turn(board, direction, after, seconds)
        board = after


def run(policy: Policy, seed: bytes, move_cap: int, advance: Callable[[int], object]) -> Run:
    """Play one game. `advance` is told of `move_cap` moves in all, however early it ends."""
    board, seconds, directions = spawns.starting_board(seed), 0.0, []
    for turn in turns(policy, seed, move_cap):
        board, seconds = turn.after, seconds + turn.seconds
        directions.append(turn.direction)
        advance(1)
    advance(move_cap - board.round)
    return Run(board, seconds, tuple(directions))


def bundle(name: str, game: Run, seed: bytes, move_cap: int) -> Json:
    """A run as a duel. It takes two, so the policy has seat 0 and the engine's `easy` the other."""
    terms = manifest.build(Opponent.ENGINE, "easy", move_cap)
    scribe = Scribe.begin(terms | {"bench": {"policy": name, "seat": 0}}, seed)
    for direction in game.directions:
        scribe.move(0, direction)
    for turn in turns(POLICIES["easy"], seed, move_cap):
        scribe.move(1, turn.direction)
    return scribe.bundle()


def jev_bundle(name: str, game: Run, seed: bytes, terms: Json, attempts: list[Json]) -> Json:
    """Jev's run as a duel. It has its usual seat, with its requests, and `greedy` the other."""
    scribe = Scribe.begin(terms | {"bench": {"policy": name, "seat": 1}}, seed)
    for turn in turns(greedy_move, seed, terms["moveCap"]):
        scribe.move(0, turn.direction)
    waiting = deque(attempts)
    for round_, direction in enumerate(game.directions):
        while waiting and waiting[0]["round"] == round_:
            scribe.note(EventType.JEV_ATTEMPT, waiting.popleft())
        scribe.move(1, direction)
    return scribe.bundle()


def report(runs: dict[str, list[Run]], move_cap: int) -> dict[str, Any]:
    """Summarise runs that are listed in the same order of seeds for every policy."""
    return {
        "seeds": len(next(iter(runs.values()))),
        "moves": move_cap,
        "policies": {name: _summary(games, move_cap) for name, games in runs.items()},
        "differences": [
            {"policy": name, "baseline": baseline, **_difference(runs[name], runs[baseline])}
            for baseline, name in combinations(runs, 2)
        ],
    }


def interval(values: list[int]) -> list[float] | None:
    """The 95% confidence interval of the mean. One value gives none."""
    freedom = len(values) - 1
    if not freedom:
        return None
    # Past the table, this series is right to two decimals.
    t = _T_95[freedom - 1] if freedom <= len(_T_95) else 1.96 + 2.373 / freedom + 3 / freedom**2
    margin = t * stdev(values) / math.sqrt(len(values))
    return [round(fmean(values) - margin, 1), round(fmean(values) + margin, 1)]


def _summary(games: list[Run], move_cap: int) -> dict[str, Any]:
    scores = [game.board.score for game in games]
    moves = sum(game.board.round for game in games)
    return {
        "mean_score": round(fmean(scores), 1),
        "ci95": interval(scores),
        "reached_2048": fmean(max(game.board.cells) >= 2048 for game in games),
        "lasted_to_cap": fmean(game.board.round == move_cap for game in games),
        "ms_per_move": round(1000 * sum(game.seconds for game in games) / moves, 4),
        "scores": scores,
    }


def _difference(games: list[Run], baseline: list[Run]) -> dict[str, Any]:
    gaps = [one.board.score - other.board.score for one, other in zip(games, baseline, strict=True)]
    return {"mean": round(fmean(gaps), 1), "ci95": interval(gaps)}
