"""The engine's opinion of a game, in one unit: the chance of the next big tile.

A move is judged by what the player could know, and not by the tile that came.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, groupby, islice
from typing import NamedTuple, TypeGuard

import numpy as np
from numpy.typing import NDArray

from arcade.base.types import Json
from duels.game.record.replay import Replay
from duels.game.rules import formats, records
from duels.game.rules.board import Board, Cells, Direction, place
from duels.game.rules.formats import Format
from duels.game.rules.match import Source
from duels.game.study import analysis, judges, mistakes
from duels.game.study.judges import BEYOND, DIRECTIONS, Figures, Judge, Ordinary, Scan, Summit

VERSION = "coach-v4"
SHORTLIST = 15  # Moves that a quick scan of the game puts up for a closer look.
LEAST_DOUBT = 0.005  # Of a chance.
LAST_MOVES = 12  # Before a classic duel's cap. Only points count there, so safety is no yardstick.

Ways = NDArray[np.int64]  # Directions, by their places in `DIRECTIONS`.


class Verdict(NamedTuple):
    review: Json
    choices: list[str]  # The engine's move at each board that it judged.
    curve: list[float]
    goals: list[tuple[int, int]]  # A round, and the tile that the curve goes by from there.


def is_current(opinion: Json | None) -> TypeGuard[Json]:
    """Before 0.4.0 a classic duel was judged in other units, and had no odds."""
    return "odds" in (opinion or ())


def opinion(replay: Replay) -> Json | None:
    """All that the engine has to say of a duel, which is nothing until the duel has ended."""
    return opinion_so_far(replay) if replay.ended else None


def opinion_so_far(replay: Replay) -> Json:
    """Of the boards that are done, each from its own moves alone.

    `coach` has a review for each seat that was not a machine's. `engine_directions` has the
    engine's choice for each move that was judged, but for those that the engine made itself.
    """
    format_, verdicts, reviews, choices = replay.match.format, [], [], []
    for number, (seat, moves) in enumerate(zip(replay.match.seats, replay.moves, strict=True)):
        is_done = replay.ended or not replay.match.is_playing(number)
        boards = [replay.start, *(move.after for move in moves)]
        # The engine's own game needs only its curve.
        is_engines = all(move.source == Source.ENGINE for move in moves)
        played = [] if is_engines else [move.direction for move in moves]
        verdict = consider(boards, played, format_) if is_done else None
        verdicts.append(verdict)
        reviews.append(verdict.review if verdict and seat.source and not seat.is_machine else None)
        judged = dict(enumerate(verdict.choices if verdict else []))
        choices.append(
            [
                None if move.source == Source.ENGINE else judged.get(round_)
                for round_, move in enumerate(moves if verdict else [])
            ]
        )
    agreed = [
        move.direction == choice
        for moves, own in zip(replay.moves, choices, strict=True)
        for move, choice in zip(moves, own, strict=False)
        if move.source == Source.JEV
    ]
    return {
        "coach": reviews,
        "engine_directions": choices,
        "jev_agreement": analysis.mean(agreed),
        "odds": _odds(verdicts, format_),
    }


def opinion_of_record(start: Sequence[int], moves: str) -> Json:
    """Of a 4×4 game record, as of a duel with one seat."""
    played, format_ = list(records.moves_in(moves)), formats.FORMATS[formats.ENDLESS]
    boards = accumulate(
        played, lambda board, move: place(board, *move), initial=Board(tuple(start))
    )
    verdict = consider(list(boards), [direction for direction, _ in played], format_)
    return {"coach": [verdict.review], "jev_agreement": None, "odds": _odds([verdict], format_)}


def _odds(verdicts: list[Verdict | None], format_: Format) -> Json:
    return {
        "assumes": judges.judge_of(format_).assumes,
        "curves": [verdict.curve if verdict else [] for verdict in verdicts],
        "goals": [verdict.goals if verdict else [] for verdict in verdicts],
    }


def consider(boards: list[Board], played: list[Direction], format_: Format) -> Verdict:
    """Judge one player's game. `boards` has the board before each move, and then the last."""
    judge, largest, moves = judges.judge_of(format_), max(boards[-1].cells), len(played)
    if largest >= BEYOND:
        boards = [board for board in boards if max(board.cells) < BEYOND]
        played = played[: len(boards)]
    if isinstance(judge, Summit):
        scan, curve = judge.scan(boards[: len(played)]), judge.curve(boards)
        _credit_the_finish(scan, boards, played, judge.goal(boards[0]))
    else:
        whole = judge.scan(boards)  # One scan serves both, since a game may be long.
        scan, curve = whole.first(len(played)), judges.curve_of(whole)
    ways = np.array([DIRECTIONS.index(direction) for direction in played], int)
    is_stronger = largest > BEYOND
    told = 0 if is_stronger else len(played)
    at_stake = told
    if format_.rules == formats.CLASSIC:
        at_stake = sum(board.round < format_.move_cap - LAST_MOVES for board in boards[:told])
    review = {
        "version": VERSION,
        **_marks(judge, scan.values[:told], ways[:told]),
        "mistakes": _mistakes(judge, boards, scan.first(at_stake), ways[:at_stake]),
        "unlucky": _unlucky(judge, boards, scan, ways[:at_stake], curve),
        "is_stronger": is_stronger,
    }
    if 0 < len(played) < moves:
        review["only_rounds"] = [0, len(played) - 1]
    best = np.where(_losses(scan.values, ways), np.nan_to_num(scan.values).argmax(axis=1), ways)
    choices = [DIRECTIONS[way].value for way in best]
    goals = [(next(same).round, goal) for goal, same in groupby(boards, judge.goal)]
    return Verdict(review, choices, curve, goals)


def _credit_the_finish(scan: Scan, boards: list[Board], played: list[Direction], goal: int) -> None:
    """No move is better than one that makes the goal as soon as it could be made. The network
    can hardly tell such moves apart, and may rank another first."""
    if goal not in boards[-1].cells:
        return
    for at in reversed(range(len(played))):
        if len(played) - at > _fewest_moves(boards[at].cells, goal):
            return
        for figures in scan:
            figures[at, DIRECTIONS.index(played[at])] = np.nanmax(figures[at])


def _fewest_moves(cells: Cells, goal: int) -> int:
    """If every pair met at every move, and every new tile was a 4."""
    tiles, moves = Counter(filter(None, cells)), 0
    while not tiles[goal]:
        merged = Counter({2 * tile: count // 2 for tile, count in tiles.items()})
        left_over = Counter({tile: count % 2 for tile, count in tiles.items()})
        tiles, moves = merged + left_over + Counter([4]), moves + 1
    return moves


def _marks(judge: Judge, values: Figures, ways: Ways) -> Json:
    """Only a move with a choice counts."""
    ranked = -np.sort(-values)  # NaN goes last.
    gaps = ranked[:, :1] - ranked
    had_choice = (gaps > 0).any(axis=1)
    losses = _losses(values, ways)[had_choice]
    return judge.marks(losses, gaps[had_choice]) | {"choices": len(losses)}


def _mistakes(judge: Judge, boards: list[Board], scan: Scan, ways: Ways) -> list[Json]:
    doubts = _shortlist(_losses(scan.chances, ways), LEAST_DOUBT)[:SHORTLIST]
    if isinstance(judge, Ordinary):
        # Even moves that lost nothing in the scan, since the full search may disagree.
        slips = _shortlist(_losses(scan.values, ways), -np.inf)
        pulls = (at for at in slips if judge.leaves_corner(boards[at], DIRECTIONS[ways[at]]))
        doubts += islice(pulls, 1)  # One example of a habit is enough.
    described = (
        mistakes.describe(judge, boards[at], DIRECTIONS[ways[at]]) for at in sorted({*doubts})
    )
    return mistakes.costliest(described)


def _unlucky(
    judge: Judge, boards: list[Board], scan: Scan, ways: Ways, curve: list[float]
) -> Json | None:
    befores = scan.chances[np.arange(len(ways)), ways][: len(curve) - 1]
    falls = (
        mistakes.unlucky_fall(judge, boards[at], DIRECTIONS[ways[at]], boards[at + 1])
        for at in _shortlist(befores - curve[1 : len(befores) + 1], mistakes.FALL / 2)
    )
    return next(filter(None, falls), None)


def _losses(figures: Figures, ways: Ways) -> Figures:
    """How far each move fell short of the best."""
    return np.nan_to_num(figures).max(axis=1) - figures[np.arange(len(ways)), ways]


def _shortlist(losses: Figures, least: float) -> list[int]:
    """The rounds that lost more than `least`, the worst first."""
    rounds: list[int] = (-losses).argsort(kind="stable")[: (losses > least).sum()].tolist()
    return rounds
