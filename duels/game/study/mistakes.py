"""A mistake as the coach tells it, whatever it is measured in."""

from collections.abc import Callable, Iterable

from arcade.base.types import Json
from duels.game.rules.board import Board, Cells, Direction, slide
from duels.game.study.reasons import Reason

MOST_KEPT = 5
SMALLEST_COST = 0.05  # Of a chance.
SMALLEST_POINTS = 8

Values = dict[Direction, float]
Valued = tuple[Board, Direction, Values]  # A board, its move, and `master`'s values there.


def describe(
    board: Board,
    played: Direction,
    measure: str,
    found: Values,
    explain: Callable[[Cells, Direction, Direction], Reason],
) -> Json:
    """`found` has each legal move's `measure`, of which more is better."""
    better = max(found, key=found.__getitem__)
    reason = explain(board.cells, played, better)
    slides = {move: slide(board.cells, move) for move in found}
    return {
        "round": board.round,
        "cells": list(board.cells),
        "played": played.value,
        "better": better.value,
        "measure": measure,
        "cost": round(found[better] - found[played], 4),
        "reason": reason.as_json(),
        "marks": reason.marks,
        "directions": {
            move.value: {"cells": list(slid.cells), "gain": slid.gain, measure: found[move]}
            for move, slid in slides.items()
        },
    }


def costliest(verdicts: Iterable[Json | None]) -> list[Json]:
    return sorted(filter(None, verdicts), key=lambda mistake: -mistake["cost"])[:MOST_KEPT]


def mends(mistake: Json, direction: Direction) -> bool:
    """Whether the coach would not have flagged that move."""
    measure, directions = mistake["measure"], mistake["directions"]
    cost = directions[mistake["better"]][measure] - directions[direction][measure]
    return round(cost, 4) < (SMALLEST_POINTS if measure == "points" else SMALLEST_COST)
