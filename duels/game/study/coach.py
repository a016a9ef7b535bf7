"""The engine's opinion of a game, in one unit: the chance of the next big tile.

A move is judged by what the player could know, and not by the tile that came.
"""

from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import NamedTuple, TypeGuard

import numpy as np

from arcade.base.types import Json
from duels.game.record.replay import Replay
from duels.game.rules import formats, records
from duels.game.rules.board import Board, Direction, place
from duels.game.rules.formats import Format
from duels.game.rules.match import Source
from duels.game.study import analysis, judges, mistakes
from duels.game.study.judges import BEYOND, DIRECTIONS, Judge, Scan, Summit

VERSION = "coach-v4"
SHORTLIST = 15  # The moves, and the tiles, that a quick scan puts up for a closer look.
CLOSE_CALL = 0.2  # Of a blunder. With two moves this close to the best, the choice is a real one.
LAST_MOVES = 12  # Before a classic duel's cap. Only points count there, so safety is no yardstick.


class Verdict(NamedTuple):
    review: Json
    choices: list[str]  # The engine's move at each board that it judged.
    curve: list[float]
    goals: list[
        tuple[int, int]
    ]  # Each tile that the curve is the chance of, after its first round.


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
        verdict = consider(boards, [move.direction for move in moves], format_) if is_done else None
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
    else:
        whole = judge.scan(boards)  # One scan serves both, since a game may be long.
        scan, curve = Scan(*(part[: len(played)] for part in whole)), judges.curve_of(whole)
    ways = np.array([DIRECTIONS.index(direction) for direction in played], int)
    is_stronger = largest > BEYOND
    told = 0 if is_stronger else len(played)
    if format_.rules == formats.CLASSIC:
        told = min(told, max(format_.move_cap - LAST_MOVES - boards[0].round, 0))
    review = {
        "version": VERSION,
        **_accuracy(scan.values[:told], ways[:told]),
        **_worst(judge, boards, played, scan.chances[:told], ways[:told], curve),
        "is_stronger": is_stronger,
    }
    if 0 < len(played) < moves:
        review["only_rounds"] = [0, len(played) - 1]
    values = np.nan_to_num(scan.values, nan=-np.inf)
    is_as_good = values[np.arange(len(ways)), ways] == values.max(axis=1)
    choices = [DIRECTIONS[way].value for way in np.where(is_as_good, ways, values.argmax(axis=1))]
    goals = [(next(same).round, goal) for goal, same in groupby(boards, judge.goal)]
    return Verdict(review, choices, curve, goals)


def _accuracy(values: np.ndarray, ways: np.ndarray) -> Json:
    """It is averaged over the moves with a choice, and is None if there was none."""
    ours, ranked = values[np.arange(len(ways)), ways], -np.sort(-values)  # NaN goes last.
    best, gaps = ranked[:, 0], ranked[:, :1] - ranked
    marks = (1 - (best - ours)).clip(min=0)[(gaps > 0).any(axis=1)]
    agreed = (ours == best)[(gaps[:, 1] > 0) & (gaps[:, 1] < CLOSE_CALL)]
    return {
        "accuracy": round(100 * float(marks.mean()), 1) if len(marks) else None,
        "choices": len(marks),
        "close_calls": len(agreed),
        "agreed": int(agreed.sum()),
    }


def _worst(
    judge: Judge,
    boards: list[Board],
    played: list[Direction],
    chances: np.ndarray,
    ways: np.ndarray,
    curve: list[float],
) -> Json:
    ours = chances[np.arange(len(ways)), ways]
    costs = np.nan_to_num(chances).max(axis=1) - ours
    drops = [
        before - after if judge.goal(board) == judge.goal(landed) else 0
        for before, after, board, landed in zip(ours, curve[1:], boards, boards[1:], strict=False)
    ]
    doubts = (
        mistakes.describe(judge, boards[at], played[at])
        for at in _shortlist(costs, mistakes.SMALLEST_COST / 2)
    )
    falls = (
        mistakes.unlucky_fall(judge, boards[at], played[at], boards[at + 1], float(ours[at]))
        for at in _shortlist(np.array(drops), mistakes.FALL / 2)
    )
    return {"mistakes": mistakes.costliest(doubts), "unlucky": next(filter(None, falls), None)}


def _shortlist(losses: np.ndarray, least: float) -> list[int]:
    """The largest first."""
    return [at for at in (-losses).argsort(kind="stable")[:SHORTLIST] if losses[at] >= least]
