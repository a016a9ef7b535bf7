"""What a player keeps doing that the engine would not, though no one such move is costly."""

from collections import defaultdict
from math import ceil

from arcade.base.types import Json
from duels.game.rules.board import Cells, Direction
from duels.game.study import reasons

MOST_READ = 200  # Differences, spread over the game.
MOST_TOLD = 3
UNEXPLAINED = "No rule of thumb tells these apart: the engine's search prefers `better`."

Difference = tuple[int, Cells, Direction, Direction]  # A round, its board, played and better.


def commonest(differences: list[Difference]) -> list[Json]:
    """An example of each of the commonest reasons, with its `share` of the differences."""
    sample = differences[:: ceil(len(differences) / MOST_READ) or 1]
    kinds: dict[str, list[Json]] = defaultdict(list)
    for round_, cells, played, better in sample:
        reason = reasons.by_rule(cells, played, better)
        code, said = (reason.code, reason.as_json()) if reason else (UNEXPLAINED, UNEXPLAINED)
        example = {"round": round_, "cells": list(cells), "played": played, "better": better}
        kinds[code].append(example | {"reason": said})
    unexplained = kinds.pop(UNEXPLAINED, [])
    told = sorted(kinds.values(), key=len, reverse=True)[:MOST_TOLD] or [unexplained]
    return [kind[-1] | {"share": round(len(kind) / len(sample), 2)} for kind in told if kind]
