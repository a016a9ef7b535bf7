"""Play policies on the same seeds, and compare them seed by seed."""

import hashlib
import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations, permutations
from random import Random
from statistics import fmean, median, stdev
from typing import Any

from arcade.base.types import Json
from duels.game.minds import engine
from duels.game.record import manifest
from duels.game.record.chain import EventType
from duels.game.record.manifest import Opponent
from duels.game.record.scribe import Scribe
from duels.game.rules import formats, spawns
from duels.game.rules.board import Board, Direction, legal_moves, play, slide
from duels.game.rules.formats import BoardStatus, Format
from duels.game.study import elo

Policy = Callable[[Board], Direction]

ANCHOR, ANCHOR_RATING = "normal", 1500  # A newcomer's rating is this level's.
GRANDMASTER = "grandmaster"
BIG_TILES = (2048, 8192, 16384, 32768, 65536)

# Student's t for a two-sided 95% interval, by degrees of freedom from 1.
_T_95 = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228)


def random_move(board: Board) -> Direction:
    return Random(repr(board)).choice(legal_moves(board.cells))


def greedy_move(board: Board) -> Direction:
    return max(legal_moves(board.cells), key=lambda move: slide(board.cells, move).gain)


def grandmaster_move(board: Board) -> Direction:
    from duels.game.minds.grandmaster import search

    return search.choose(board.cells)


def policies(rules: str) -> dict[str, Policy]:
    """Those that play a format by default, weakest first."""
    levels = {
        name: partial(engine.choose, level=name, rules=rules) for name in engine.LADDERS[rules]
    }
    last = {GRANDMASTER: grandmaster_move} if rules == formats.ENDLESS else {}
    return {"random": random_move, "greedy": greedy_move, **levels, **last}


POLICIES = policies(formats.CLASSIC)
VISITORS = {f"classic-{level}": POLICIES[level] for level in engine.LEVELS}  # To other formats.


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


def turns(policy: Policy, seed: bytes, format_: Format) -> Iterator[Turn]:
    board = format_.starting_board(seed)
    while format_.status_of(board) == BoardStatus.PLAYING:
        started = time.perf_counter()
        direction = policy(board)
        seconds = time.perf_counter() - started
        after, _ = play(board, direction, spawns.after_move(seed, board.round))
        yield Turn(board, direction, after, seconds)
        board = after


def positions(game: list[Turn]) -> tuple[list[Board], list[Direction]]:
    """As `coach.consider` takes them."""
    return [game[0].before, *(turn.after for turn in game)], [turn.direction for turn in game]


def run(
    policy: Policy,
    seed: bytes,
    format_: Format,
    advance: Callable[[int], object] = lambda moves: None,
) -> Run:
    """Play one game. `advance` is told of every move up to the cap, however early it ends."""
    board, seconds, directions = format_.starting_board(seed), 0.0, []
    for turn in turns(policy, seed, format_):
        board, seconds = turn.after, seconds + turn.seconds
        directions.append(turn.direction)
        advance(1)
    advance(format_.move_cap - board.round)
    return Run(board, seconds, tuple(directions))


def bundle(name: str, game: Run, seed: bytes, format_: Format) -> Json:
    """A run as a duel. It takes two, so the policy has seat 0 and the engine's `easy` the other."""
    terms = manifest.build(Opponent.ENGINE, "easy", format_.move_cap, rules=format_.rules)
    scribe = Scribe.begin(terms | {"bench": {"policy": name, "seat": 0}}, seed)
    for direction in game.directions:
        scribe.move(0, direction)
    for turn in turns(policies(format_.rules)["easy"], seed, format_):
        scribe.move(1, turn.direction)
    return scribe.bundle()


def jev_bundle(name: str, game: Run, seed: bytes, terms: Json, attempts: list[Json]) -> Json:
    """Jev's run as a duel. It has its usual seat, with its requests, and `greedy` the other."""
    scribe = Scribe.begin(terms | {"bench": {"policy": name, "seat": 1}}, seed)
    for turn in turns(greedy_move, seed, scribe.match.format):
        scribe.move(0, turn.direction)
    waiting = deque(attempts)
    for round_, direction in enumerate(game.directions):
        while waiting and waiting[0]["round"] == round_:
            scribe.note(EventType.JEV_ATTEMPT, waiting.popleft())
        scribe.move(1, direction)
    return scribe.bundle()


def report(runs: dict[str, list[Run]], format_: Format) -> dict[str, Any]:
    """Summarise runs that are listed in the same order of seeds for every policy."""
    summaries = {name: _summary(games, format_.move_cap) for name, games in runs.items()}
    if format_.goal:
        ratings = _ratings(runs, format_)
        for name, games in runs.items():
            summaries[name] |= _summits(games, format_) | {"rating": ratings[name]}
    return {
        "format": format_.name,
        "goal": format_.goal,
        "seeds": len(next(iter(runs.values()))),
        "moves": format_.move_cap,
        "policies": summaries,
        "differences": [
            {"policy": name, "baseline": baseline, **_difference(runs[name], runs[baseline])}
            | {"win_rate": round(win_rate(runs[name], runs[baseline], format_), 4)}
            for baseline, name in combinations(runs, 2)
        ],
    }


def win_rate(games: list[Run], rivals: list[Run], format_: Format) -> float:
    """As duels, seed by seed. A draw counts half."""
    merits = (
        (format_.merit(one.board), format_.merit(other.board))
        for one, other in zip(games, rivals, strict=True)
    )
    return fmean(0.5 if ours == theirs else ours > theirs for ours, theirs in merits)


def _ratings(runs: dict[str, list[Run]], format_: Format) -> dict[str, int]:
    count = len(next(iter(runs.values())))
    if ANCHOR not in runs:
        anchor = policies(format_.rules)[ANCHOR]
        runs = runs | {ANCHOR: [run(anchor, seed_number(n), format_) for n in range(count)]}
    wins = {
        (one, other): count * win_rate(runs[one], runs[other], format_)
        for one, other in permutations(runs, 2)
    }
    fitted = elo.fit(wins) if wins else {ANCHOR: 0.0}
    return {name: round(ANCHOR_RATING + fitted[name] - fitted[ANCHOR]) for name in runs}


def _summits(games: list[Run], format_: Format) -> dict[str, Any]:
    moves = [game.board.round for game in games if format_.is_at_goal(game.board)]
    return {
        "summit_rate": len(moves) / len(games),
        "median_summit_moves": median(moves) if moves else None,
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
        **{
            f"reached_{tile}": fmean(max(game.board.cells) >= tile for game in games)
            for tile in BIG_TILES
        },
        "lasted_to_cap": fmean(game.board.round == move_cap for game in games),
        "ms_per_move": round(1000 * sum(game.seconds for game in games) / moves, 4),
        "scores": scores,
    }


def _difference(games: list[Run], baseline: list[Run]) -> dict[str, Any]:
    gaps = [one.board.score - other.board.score for one, other in zip(games, baseline, strict=True)]
    return {"mean": round(fmean(gaps), 1), "ci95": interval(gaps)}
