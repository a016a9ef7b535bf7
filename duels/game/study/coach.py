"""The engine's opinion of a finished game, in terms that a player can feel.

The search shortlists doubtful moves. Every direction from each is then played forward many times,
on spawns of the coach's own: a move is judged by what the player could know, not by what came.
"""

import math
import zlib
from collections.abc import Iterable

from arcade.base.types import Json
from duels.game.minds import engine
from duels.game.record.replay import Replay
from duels.game.rules.board import Board, Direction, legal_moves, slide
from duels.game.rules.match import Source
from duels.game.study import analysis

VERSION = "coach-v1"
SHORTLIST = 12
MOST_MISTAKES = 5
HORIZON = 50  # Moves.
RUNS = 400
SMALLEST_COST = 0.05
NOISE_MULTIPLE = 3  # Standard errors that a cost must exceed.

Values = dict[Direction, float]


def opinion(replay: Replay) -> Json | None:
    """All that the engine has to say of a duel, which is nothing until the duel has ended.

    `coach` has a review for each seat that was not a machine's. `engine_directions` has the
    master level's choice for each move, but for those that the engine made itself.
    """
    if not replay.ended:
        return None
    reviews: list[Json | None] = []
    choices: list[list[str | None]] = []
    for seat, moves in zip(replay.match.seats, replay.moves, strict=True):
        valued = [
            (move.before, move.direction, engine.evaluate(move.before, "master"))
            for move in moves
            if move.source != Source.ENGINE  # If it has any, they are the seat's last.
        ]
        choices.append([_best(values, played).value for _, played, values in valued])
        choices[-1] += [None] * (len(moves) - len(valued))
        is_coached = seat.source and not seat.is_machine
        reviews.append(_review(valued, replay.match.format.move_cap) if is_coached else None)
    agreed = [
        move.direction == choice
        for move, choice in zip(replay.moves[1], choices[1], strict=True)
        if move.source == Source.JEV
    ]
    return {"coach": reviews, "engine_directions": choices, "jev_agreement": analysis.mean(agreed)}


def _best(values: Values, played: Direction) -> Direction:
    best = max(values, key=values.__getitem__)
    return played if math.isclose(values[played], values[best]) else best


def review(boards_and_moves: Iterable[tuple[Board, Direction]], move_cap: int = 2048) -> Json:
    """Judge one player's game, given each board with the move made on it.

    `accuracy` averages, over the moves with a choice, where the move stood between the search's
    worst (0) and best (100); None if there was no choice. `mistakes` has the costliest first.
    """
    valued = (
        (board, played, engine.evaluate(board, "master")) for board, played in boards_and_moves
    )
    return _review(valued, move_cap)


def _review(valued: Iterable[tuple[Board, Direction, Values]], move_cap: int) -> Json:
    marks, doubts = [], []
    for board, played, values in valued:
        best, worst = max(values.values()), min(values.values())
        if math.isclose(best, worst):
            continue
        marks.append((values[played] - worst) / (best - worst))
        if values[played] < best:
            doubts.append((best - values[played], board, played))
    doubts.sort(key=lambda doubt: -doubt[0])
    verdicts = (judge(board, played, move_cap) for _, board, played in doubts[:SHORTLIST])
    mistakes = sorted(filter(None, verdicts), key=lambda mistake: -mistake["cost"])
    return {
        "version": VERSION,
        "accuracy": round(100 * sum(marks) / len(marks), 1) if marks else None,
        "choices": len(marks),
        "mistakes": mistakes[:MOST_MISTAKES],
    }


def judge(board: Board, played: Direction, move_cap: int = 2048) -> Json | None:
    """Describe a move as a mistake, unless its cost is small or could be sampling noise.

    A direction's `survival` is its chance of lasting `horizon` more moves, and `cost` is how much
    of that chance the move played gave up against the `better` one.
    """
    from duels.game.minds import search

    horizon = min(HORIZON, move_cap - board.round - 1)
    slides = {direction: slide(board.cells, direction) for direction in legal_moves(board.cells)}
    seed = zlib.crc32(repr(board.cells).encode())  # The same game always gets the same review.
    lasted = search.survival(slides[played].cells, horizon, RUNS, seed)
    if 1 - lasted < SMALLEST_COST:
        return None  # No other move can be enough safer, so spare their play-outs.
    survival = {
        direction: lasted
        if direction == played
        else search.survival(slid.cells, horizon, RUNS, seed)
        for direction, slid in slides.items()
    }
    better = max(survival, key=survival.__getitem__)
    cost = survival[better] - survival[played]
    noise = math.sqrt(
        sum(survival[move] * (1 - survival[move]) for move in (better, played)) / RUNS
    )
    if cost < max(SMALLEST_COST, NOISE_MULTIPLE * noise):
        return None
    return {
        "round": board.round,
        "cells": list(board.cells),
        "played": played.value,
        "better": better.value,
        "cost": round(cost, 4),
        "horizon": horizon,
        "directions": {
            move.value: {"cells": list(slid.cells), "gain": slid.gain, "survival": survival[move]}
            for move, slid in slides.items()
        },
    }
