"""A Summit as the network sees it: the chance of the top at each move, and where it was lost."""

from collections.abc import Iterable
from functools import partial
from statistics import fmean

from arcade.base.types import Json
from duels.game.minds import engine
from duels.game.minds.weights import CHANCE, ONE
from duels.game.rules.board import SPAWN_CHANCES, Board, Direction, Spawn, place, slide
from duels.game.rules.formats import BoardStatus, Format
from duels.game.study import guide, mistakes
from duels.game.study.mistakes import Valued

ASSUMES = "expert"  # The level that plays on, in every chance. It is the network with no search.
BLUNDER = 0.05  # Of a summit's worth. A move that gives up this much earns no accuracy.
CLOSE_CALL = 0.01  # Likewise. With two moves this close to the best, the choice is a real one.
FALL = 0.2  # Of a chance, lost to one tile.
COMMONEST_BAD_LUCK = 0.5  # A tile that was likelier than this was to be expected.


def chances(board: Board, format_: Format) -> dict[Direction, float]:
    """Of reaching the summit, after each legal move."""
    from duels.game.minds import network

    assert format_.goal
    found = network.evaluate_moves(board.cells, format_.goal, 1, CHANCE)
    return {direction: round(chance / ONE, 3) for direction, chance in found.items()}


def curve(boards: Iterable[Board], format_: Format) -> list[float]:
    """Each position's chance, by the move that `ASSUMES` would make. The highest of its
    `chances` would flatter it, since an estimate that errs upwards is the likeliest to lead."""
    return [
        chances(board, format_)[engine.choose(board, ASSUMES, format_.rules)]
        if format_.status_of(board) == BoardStatus.PLAYING
        else float(format_.is_at_goal(board))
        for board in boards
    ]


def review(valued: list[Valued], format_: Format) -> Json:
    """Accuracy goes by `master`'s values, which count speed too. A mistake risks the summit."""
    marks, agreed = [], []
    for _, played, values in valued:
        best, *others = sorted(values.values(), reverse=True)
        if not others or best == others[-1]:
            continue
        marks.append(max(0, 1 - (best - values[played]) / (BLUNDER * ONE)))
        if 0 < best - others[0] < CLOSE_CALL * ONE:
            agreed.append(values[played] == best)
    return {
        "accuracy": round(100 * fmean(marks), 1) if marks else None,
        "choices": len(marks),
        "close_calls": len(agreed),
        "agreed": sum(agreed),
        "mistakes": mistakes.costliest(
            judge(board, played, format_) for board, played, _ in valued
        ),
    }


def judge(board: Board, played: Direction, format_: Format) -> Json | None:
    assert format_.goal
    found = chances(board, format_)
    if round(max(found.values()) - found[played], 3) < mistakes.SMALLEST_COST:
        return None
    return mistakes.describe(board, played, "chance", found, partial(guide.explain, format_.goal))


def unlucky_fall(board: Board, played: Direction, landed: Board, format_: Format) -> Json | None:
    """Describe the tile that followed a move, if it cost much that most others would have kept.

    Its `risk` is how likely a tile was that would cost half as much or more.
    """
    before, [after] = chances(board, format_)[played], curve([landed], format_)
    if round(before - after, 3) < FALL:
        return None
    slid = slide(board.cells, played).cells
    free = [cell for cell, tile in enumerate(slid) if not tile]
    spawns = [Spawn(cell, value) for cell in free for value in SPAWN_CHANCES]
    outcomes = curve((place(board, played, spawn) for spawn in spawns), format_)
    risk = sum(
        SPAWN_CHANCES[spawn.value] / len(free)
        for spawn, chance in zip(spawns, outcomes, strict=True)
        if chance <= (before + after) / 2
    )
    if (risk := round(risk, 3)) > COMMONEST_BAD_LUCK:
        return None
    tile = sum(landed.cells) - sum(slid)
    return {"round": board.round, "tile": tile, "before": before, "after": after, "risk": risk}
