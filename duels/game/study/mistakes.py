"""The moves and the tiles that cost a game the most of its chance."""

from collections.abc import Iterable

from arcade.base.types import Json
from duels.game.rules.board import SPAWN_CHANCES, Board, Direction, Spawn, place, slide
from duels.game.study import reasons
from duels.game.study.judges import Judge

MOST_KEPT = 5
FALL = 0.2  # Of a chance, lost to one tile.
COMMONEST_BAD_LUCK = 0.5  # A tile that was likelier than this was to be expected.


def describe(judge: Judge, board: Board, played: Direction) -> Json | None:
    """The move as a mistake, unless it cost little."""
    found = judge.chances(board)
    better = judge.best(board, found)
    if not judge.is_costly(board, found, played):
        return None
    reason = reasons.explain(board.cells, played, better, found, judge.goal(board))
    slides = {move: slide(board.cells, move) for move in Direction if move in found}
    return {
        "round": board.round,
        "cells": list(board.cells),
        "played": played.value,
        "better": better.value,
        "good": [move.value for move in slides if not judge.is_costly(board, found, move)],
        "measure": "chance",
        "goal": judge.goal(board),
        "cost": round(found[better] - found[played], 4),
        "reason": reason.as_json(),
        "marks": reason.marks,
        "directions": {
            move.value: {"cells": list(slid.cells), "gain": slid.gain, "chance": found[move]}
            for move, slid in slides.items()
        },
    }


def costliest(verdicts: Iterable[Json | None]) -> list[Json]:
    return sorted(filter(None, verdicts), key=lambda mistake: -mistake["cost"])[:MOST_KEPT]


def unlucky_fall(judge: Judge, board: Board, played: Direction, landed: Board) -> Json | None:
    """The tile that followed a move, if it cost much that most others would have kept.

    Its `risk` is how likely a tile was that would cost half as much or more.
    """
    if judge.goal(landed) != judge.goal(board):
        return None
    before, [after] = judge.chances(board)[played], judge.curve([landed])
    if round(before - after, 3) < FALL:
        return None
    outcomes = _after_each_tile(judge, board, played)
    bad = [spawn for spawn, chance in outcomes.items() if chance <= (before + after) / 2]
    places = len(outcomes) // len(SPAWN_CHANCES)
    risk = round(sum(SPAWN_CHANCES[spawn.value] for spawn in bad) / places, 3)
    if risk > COMMONEST_BAD_LUCK:
        return None
    tile = sum(landed.cells) - sum(board.cells)
    return {"round": board.round, "tile": tile, "before": before, "after": after, "risk": risk}


def _after_each_tile(judge: Judge, board: Board, played: Direction) -> dict[Spawn, float]:
    slid = slide(board.cells, played).cells
    spawns = [Spawn(cell, value) for cell in range(16) if not slid[cell] for value in SPAWN_CHANCES]
    chances = judge.curve([place(board, played, spawn) for spawn in spawns])
    return dict(zip(spawns, chances, strict=True))
