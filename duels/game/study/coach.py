"""The engine's opinion of a finished game, in terms that a player can feel.

The search shortlists doubtful moves. Every direction from each is then played forward many times,
on spawns of the coach's own: a move is judged by what the player could know, not by what came.
A Summit needs no play-outs, since the network knows its `odds`.
"""

import math
import zlib
from collections.abc import Iterable
from functools import partial

from arcade.base.types import Json
from duels.game.minds import engine
from duels.game.record.replay import Move, Replay
from duels.game.rules import formats
from duels.game.rules.board import Board, Cells, Direction, Spawn, legal_moves, slide, with_tile
from duels.game.rules.formats import Format
from duels.game.rules.match import Source
from duels.game.study import analysis, mistakes, odds, reasons
from duels.game.study.mistakes import SMALLEST_COST, SMALLEST_POINTS, Valued, Values
from duels.game.study.reasons import Reason

VERSION = "coach-v3"
SHORTLIST = 12
HORIZON = 50  # Moves.
RUNS = 400
LAST_MOVES = 12  # Before the cap: those in which points can be lost for good.
NOISE_MULTIPLE = 3  # Standard errors that a cost must exceed.


def opinion(replay: Replay) -> Json | None:
    """All that the engine has to say of a duel, which is nothing until the duel has ended."""
    return opinion_so_far(replay) if replay.ended else None


def opinion_so_far(replay: Replay, earlier: Json | None = None) -> Json:
    """Of the boards that are done, each from its own moves alone. `earlier` reviews are kept.

    `coach` has a review for each seat that was not a machine's. `engine_directions` has the
    master level's choice for each move, but for those that the engine made itself. A Summit has
    `odds` for each seat. The review of a long game says which were its `only_rounds`.
    """
    format_ = replay.match.format
    reviews: list[Json | None] = []
    choices: list[list[str | None]] = []
    curves, agreed = [], []
    for number, (seat, moves) in enumerate(zip(replay.match.seats, replay.moves, strict=True)):
        is_done = replay.ended or not replay.match.is_playing(number)
        if earlier and earlier["coach"][number]:
            reviews.append(earlier["coach"][number])
            choices.append(earlier["engine_directions"][number])
        elif is_done:
            valued = [
                (move.before, move.direction, engine.evaluate(move.before, "master", format_.rules))
                for move in _to_review(moves)
            ]
            best = {board.round: _best(values, played).value for board, played, values in valued}
            choices.append([best.get(round_) for round_ in range(len(moves))])
            is_coached = seat.source and not seat.is_machine
            reviews.append(_review(valued, format_, seat.board) if is_coached else None)
            if (part := reviews[-1]) and 0 < len(valued) < len(moves):
                part["only_rounds"] = [min(best), max(best)]
        else:
            reviews.append(None)
            choices.append([])
        boards = [replay.start, *(move.after for move in moves)]
        curves.append(odds.curve(boards, format_) if is_done and format_.goal else [])
        agreed += [
            move.direction == choice
            for move, choice in zip(moves, choices[-1], strict=False)
            if move.source == Source.JEV
        ]
    said: Json = {
        "coach": reviews,
        "engine_directions": choices,
        "jev_agreement": analysis.mean(agreed),
    }
    return said | ({"odds": {"assumes": odds.ASSUMES, "curves": curves}} if format_.goal else {})


def _to_review(moves: list[Move]) -> list[Move]:
    """Of an endless game, no more than a duel has: the last that the search can hold."""
    own = [move for move in moves if move.source != Source.ENGINE]
    return [move for move in own if engine.can_search(move.before)][-formats.FULL_LENGTH :]


def _best(values: Values, played: Direction) -> Direction:
    best = max(values, key=values.__getitem__)
    return played if math.isclose(values[played], values[best]) else best


def review(
    boards_and_moves: Iterable[tuple[Board, Direction]],
    format_: Format = formats.FORMATS[formats.CLASSIC],
) -> Json:
    """Judge one player's game, given each board with the move made on it."""
    valued = [
        (board, played, engine.evaluate(board, "master", format_.rules))
        for board, played in boards_and_moves
    ]
    return _review(valued, format_)


def _review(valued: list[Valued], format_: Format, end: Board | None = None) -> Json:
    if not format_.goal:
        return {"version": VERSION, **_review_classic(valued, format_.move_cap)}
    landings = [*(board for board, _, _ in valued[1:]), *([end] if end else [])]
    falls = (
        odds.unlucky_fall(board, played, landed, format_)
        for (board, played, _), landed in zip(valued, landings, strict=False)
    )
    worst = max(filter(None, falls), key=lambda fall: fall["before"] - fall["after"], default=None)
    return {"version": VERSION, **odds.review(valued, format_), "unlucky": worst}


def _review_classic(valued: list[Valued], move_cap: int) -> Json:
    """`accuracy` averages, over the moves with a choice, where the move stood between the search's
    worst (0) and best (100); None if there was no choice."""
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
    reached_cap = bool(valued) and valued[-1][0].round + 1 == move_cap
    last = valued[-LAST_MOVES:] if reached_cap else []
    return {
        "accuracy": round(100 * sum(marks) / len(marks), 1) if marks else None,
        "choices": len(marks),
        "mistakes": mistakes.costliest(verdicts),
        "missed_points": mistakes.costliest(
            judge_points(board, played, move_cap) for board, played, _ in last
        ),
    }


def judge(board: Board, played: Direction, move_cap: int = 2048) -> Json | None:
    """Describe a move as a mistake, unless its cost is small or could be sampling noise.

    A direction's `survival` is its chance of lasting `horizon` more moves, and `cost` is how much
    of that chance the move played gave up against the `better` one.
    """
    from duels.game.minds import search

    horizon = min(HORIZON, move_cap - board.round - 1)
    slides = {direction: slide(board.cells, direction) for direction in legal_moves(board.cells)}
    seed = _seed_for(board)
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
    mistake = mistakes.describe(
        board, played, "survival", survival, partial(_explain, horizon, seed)
    )
    return mistake | {"horizon": horizon}


def _explain(horizon: int, seed: int, cells: Cells, played: Direction, better: Direction) -> Reason:
    from duels.game.minds import search

    if reason := reasons.by_rule(cells, played, better):
        return reason
    slid = slide(cells, played).cells
    chances = {cell: 0.0 for cell, tile in enumerate(slid) if not tile}
    for cell in chances:
        landed = with_tile(slid, Spawn(cell, 2))
        if values := search.evaluate_moves(landed, 1):
            answered = slide(landed, max(values, key=values.__getitem__)).cells
            chances[cell] = search.survival(answered, horizon - 1, RUNS // 4, seed)
    return reasons.by_what_follows(chances)


def judge_points(board: Board, played: Direction, move_cap: int) -> Json | None:
    """Likewise for one of the last moves, by the `points` to expect from it on until the cap.

    Boards that reach the cap hold the same sum, so the one that has merged more of it wins.
    """
    from duels.game.minds import search

    horizon, seed = move_cap - board.round - 1, _seed_for(board)
    slides = {direction: slide(board.cells, direction) for direction in legal_moves(board.cells)}
    runs = {
        direction: slid.gain + search.final_points(slid.cells, horizon, RUNS, seed)
        for direction, slid in slides.items()
    }
    points = {direction: round(float(won.mean()), 1) for direction, won in runs.items()}
    better = max(points, key=points.__getitem__)
    noise = math.sqrt((runs[better].var() + runs[played].var()) / RUNS)
    if points[better] - points[played] < max(SMALLEST_POINTS, NOISE_MULTIPLE * noise):
        return None
    mistake = mistakes.describe(board, played, "points", points, reasons.for_points)
    return mistake | {"horizon": horizon}


def _seed_for(board: Board) -> int:
    """The same game always gets the same review."""
    return zlib.crc32(repr(board.cells).encode())
