"""One position of the ordinary game, for the analysis board. Its figures are those that the coach
gives a mistake there."""

from arcade.base.types import Json
from duels.game.rules.board import Board, Cells, slide
from duels.game.study import reasons
from duels.game.study.judges import BEYOND, Ordinary

WORTH_A_WORD = 0.01  # Of the chance, or of the points to come. A closer move is as good.


def analyse(cells: Cells) -> Json:
    judge, board = Ordinary(), Board(cells)
    found = judge.forecasts(board)
    chances = {move: each.chance for move, each in found.items()}
    best, is_beyond, moves = next(iter(found), None), max(cells) >= BEYOND, {}
    for move, (chance, _, points) in found.items():
        assert best
        reason, top = None, found[best]
        if judge.is_costly(board, chances, move) and not is_beyond:
            reason = reasons.explain(cells, move, best, chances, judge.goal(board))
        elif top.chance - chance >= WORTH_A_WORD or points < (1 - WORTH_A_WORD) * top.points:
            reason = reasons.by_rule(cells, move, best)
        slid = slide(cells, move)
        moves[move.value] = {
            "chance": None if is_beyond else chance,
            "points": None if is_beyond else round(points, 3 - len(str(points))),
            "cells": list(slid.cells),
            "gain": slid.gain,
            "reason": reason and reason.as_json(),
            "marks": reason.marks if reason else [],
        }
    return {
        "best": best and best.value,
        "goal": judge.goal(board),
        "is_beyond": is_beyond,
        "moves": moves,
    }


def warm_up() -> None:
    analyse((2, 2, *[0] * 14))
