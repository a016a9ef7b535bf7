"""Plays policies on the same seeds, and writes their games as bundles."""

import hashlib
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from random import Random
from statistics import fmean

from arcade.base.types import Json
from duels.game.minds import engine
from duels.game.record import manifest
from duels.game.record.chain import EventType
from duels.game.record.manifest import Opponent
from duels.game.record.scribe import Scribe
from duels.game.rules import formats, spawns
from duels.game.rules.board import Board, Direction, legal_moves, play, slide
from duels.game.rules.formats import BoardStatus, Format
from duels.game.rules.match import Status

Policy = Callable[[Board], Direction | None]  # None gives the game up.

GRANDMASTER = "grandmaster"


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
        if (direction := policy(board)) is None:
            return
        seconds = time.perf_counter() - started
        after, _ = play(board, direction, spawns.after_move(seed, board.round))
        yield Turn(board, direction, after, seconds)
        board = after


def replayed(game: Run, seed: bytes, format_: Format) -> list[Turn]:
    directions = iter(game.directions)
    return list(turns(lambda board: next(directions, None), seed, format_))


def positions(game: list[Turn]) -> tuple[list[Board], list[Direction]]:
    """As `coach.consider` takes them."""
    return [game[0].before, *(turn.after for turn in game)], [turn.direction for turn in game]


def run(policy: Policy, seed: bytes, format_: Format) -> Run:
    board, seconds, directions = format_.starting_board(seed), 0.0, []
    for turn in turns(policy, seed, format_):
        board, seconds = turn.after, seconds + turn.seconds
        directions.append(turn.direction)
    return Run(board, seconds, tuple(directions))


def bundle(name: str, game: Run, seed: bytes, format_: Format, **about: str) -> Json:
    """The policy has seat 0. In a format that takes two, the engine's `easy` has the other."""
    rival, level = (None, "") if format_.rules == formats.ENDLESS else (Opponent.ENGINE, "easy")
    terms = manifest.build(rival, level, format_.move_cap, rules=format_.rules)
    scribe = Scribe.begin(terms | {"bench": {"policy": name, "seat": 0, **about}}, seed)
    for direction in game.directions:
        scribe.move(0, direction)
    for turn in turns(policies(format_.rules)[level], seed, format_) if rival else ():
        scribe.move(1, turn.direction)
    if scribe.match.is_playing(0):
        scribe.leave(0, Status.RESIGNED)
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


def win_rate(games: list[Run], rivals: list[Run], format_: Format) -> float:
    return fmean(outcomes(games, rivals, format_))


def outcomes(games: list[Run], rivals: list[Run], format_: Format) -> list[float]:
    """As duels, on the seeds that both have played: 1 for a win, and a half for a draw."""
    merits = (
        (format_.merit(one.board), format_.merit(other.board))
        for one, other in zip(games, rivals, strict=False)
    )
    return [0.5 if ours == theirs else float(ours > theirs) for ours, theirs in merits]
