"""One decision laid open: the moves that a seat could have made, and how each was valued."""

import rfc8785

from arcade.base.types import Json
from duels.game.minds import features, jev
from duels.game.record.attempts import Attempt, model_of
from duels.game.rules.board import Board, Direction, Spawn, legal_moves, place, slide
from duels.game.rules.formats import Format
from duels.game.rules.match import Source
from duels.game.study import analysis
from duels.game.study.judges import Summit

MOST_ATTEMPTS_SHOWN = 12
MOST_SEARCHED = 65_530  # A larger sum of tiles could merge into one that the lookahead cannot hold.


def candidates(board: Board, attempt: Attempt | None, rubrics: Json) -> list[Json]:
    """Each legal move. With the round's last request to Jev, also what it was told and said."""
    utilities = {}
    if attempt and attempt.response:
        utilities = jev.utilities(attempt.state, attempt.response, rubrics)
    found = []
    for direction in legal_moves(board.cells):
        slid = slide(board.cells, direction)
        measures = features.describe(slid.cells)
        found.append(
            {
                "direction": direction,
                "cells": list(slid.cells),
                "gain": slid.gain,
                "features": measures,
                "lookahead": attempt and attempt.lookahead(direction),
                "answers": attempt.answers(direction, rubrics) if attempt else [],
                "block_penalty": float(jev.BLOCK_PENALTY * measures["blockProbability"]),
                "utility": utilities.get(direction),
            }
        )
    return found


def decision(story: Json, manifest: Json, seat: int, round_: int, asked: list[Attempt]) -> Json:
    """`story` holds a duel's summary and timeline, and `asked` this round's requests to Jev."""
    summary, timeline = story["summary"], story["timeline"]
    board, moves = Board(tuple(timeline["start"])), timeline["moves"][seat]
    for direction, cell, value in moves[:round_]:
        board = place(board, Direction(direction), Spawn(cell, value))
    played = moves[round_][0] if round_ < len(moves) else None
    rubrics = manifest["rubrics"] if asked else {}
    options = candidates(board, asked[-1] if asked else None, rubrics)

    source = summary["seats"][seat]["source"]
    if seat == 1 and summary["jev"]:
        by_source = summary["jev"]["moves_by_source"]
        if round_ < by_source[Source.JEV] + by_source[Source.FORCED]:
            source = Source.JEV if asked else Source.FORCED
    # Not before the end: a player's board may be the very one that is searched here.
    if summary["ended"] and source not in (Source.JEV, Source.FORCED):
        _add_search(options, board, analysis.format_of(summary))
    return {
        "seat": seat,
        "round": round_,
        "cells": list(board.cells),
        "played": played,
        "source": source,
        "candidates": options,
        "criteria": {dimension: rubric["criteria"] for dimension, rubric in rubrics.items()},
        "requests": len(asked),
        "attempts": [_exchange(attempt, manifest) for attempt in asked[-MOST_ATTEMPTS_SHOWN:]],
    }


def _add_search(options: list[Json], board: Board, format_: Format) -> None:
    """The journal keeps no search of the engine's, so this one is run afresh."""
    if sum(board.cells) > MOST_SEARCHED:
        return
    outlooks = jev.build_state(board, "jev", format_.move_cap)["candidates"]
    chances = Summit(format_).chances(board) if format_.goal else {}
    for option in options:
        option["lookahead"] = option["lookahead"] or outlooks[option["direction"]]["lookahead"]
        if chances:
            option["summit_chance"] = chances[option["direction"]]


def _exchange(attempt: Attempt, manifest: Json) -> Json:
    response = attempt.response and attempt.response | {"usage": attempt.usage}
    return {
        "seq": attempt.seq,
        "status": attempt.status,
        "latency_ms": attempt.latency_ms,
        "request_id": attempt.request_id,
        "error": attempt.error,
        "request": attempt.request_body(model_of(manifest), manifest["rubrics"]),
        "response": rfc8785.dumps(response).decode() if response else attempt.rejected,
    }
