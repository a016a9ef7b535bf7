"""A duel as tidy tables. `docs/exports.md` defines each column."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from arcade.base.types import Json
from duels.game.minds import features
from duels.game.record.attempts import LOOKAHEAD, Attempt, model_of
from duels.game.record.replay import Replay
from duels.game.rules.board import Direction, merges
from duels.game.study import analysis, lab

Row = tuple[Any, ...]

FEATURES = {
    "empty_cells": int,
    "largest_tile": int,
    "largest_in_corner": bool,
    "monotonicity": float,
    "roughness": int,
    "equal_neighbours": int,
}
COLUMNS: dict[str, dict[str, type]] = {
    "moves": {
        **{"seat": int, "round": int, "seq": int, "occurred_at": str, "move_ms": int},
        **{"source": str, "direction": str, "engine_direction": str},
        **{"gain": int, "score": int, "merges": int, "spawn_cell": int, "spawn_value": int},
        **FEATURES,
        "summit_chance": float,
    },
    "candidates": {
        **{"seat": int, "round": int, "direction": str, "chosen": bool, "afterstate": str},
        **{"gain": int, **FEATURES, "block_probability": float},
        **{"lookahead_depth": int, "lookahead_nodes": int, "lookahead_survival": float},
        **{"lookahead_gain": float, "lookahead_empty_cells": float, "utility": float},
    },
    "cells": {"seat": int, "moves_made": int, "cell": int, "row": int, "column": int, "value": int},
    "answers": {
        **{"round": int, "seq": int, "direction": str, "dimension": str, "chosen": bool},
        **{"weight": float, "score": float, "confidence": float},
        **{"p0": float, "p1": float, "p2": float, "p3": float, "p4": float},
    },
    "requests": {
        **{"round": int, "seq": int, "attempt": int, "ok": bool, "status": int, "latency_ms": int},
        **{"request_id": str, "model": str, "input_tokens": int, "output_tokens": int},
        **{"error": str, "rejected": str, "body": str},
    },
    "telemetry": {"seat": int, "round": int, "think_ms": int, "reply_ms": int, "trusted": bool},
}


@dataclass(frozen=True)
class Table:
    """Its rows can be read once. Every table begins with the duel's id, so exports stack."""

    name: str
    columns: dict[str, type]
    rows: Iterator[Row]


def tables(replay: Replay, opinion: Json | None, timings: Iterable[Json]) -> list[Table]:
    asked = analysis.attempts(replay)
    rows = {
        "moves": _moves(replay, opinion),
        "candidates": _candidates(replay, asked),
        "cells": _cells(replay),
        "answers": _answers(replay, asked),
        "requests": _requests(replay, asked),
        "telemetry": (
            (timing["seat"], timing["round"], timing["think_ms"], timing["reply_ms"], False)
            for timing in timings
        ),
    }
    return [
        Table(name, {"duel": str, **columns}, ((replay.duel_id, *row) for row in rows[name]))
        for name, columns in COLUMNS.items()
    ]


def _moves(replay: Replay, opinion: Json | None) -> Iterator[Row]:
    odds = opinion and replay.match.format.goal and opinion["odds"]
    for seat, moves in enumerate(replay.moves):
        times = analysis.move_times(moves)
        for round_, move in enumerate(moves):
            at = move.at.isoformat(timespec="milliseconds")
            preferred = opinion and opinion["engine_directions"][seat][round_]
            gain = move.after.score - move.before.score
            merged = len(merges(move.before.cells, move.direction))
            *measures, _ = features.describe(move.after.cells).values()
            yield (
                *(seat, round_, int(move.seq), at, times[round_]),
                *(move.source.value, move.direction.value, preferred),
                *(gain, move.after.score, merged, *move.spawn, *measures),
                odds["curves"][seat][round_ + 1] if odds else None,
            )


def _candidates(replay: Replay, asked: list[Attempt]) -> Iterator[Row]:
    last_attempts = {(1, attempt.round): attempt for attempt in asked}
    rubrics = replay.manifest["rubrics"] if asked else {}
    for seat, moves in enumerate(replay.moves):
        for round_, move in enumerate(moves):
            for option in lab.candidates(move.before, last_attempts.get((seat, round_)), rubrics):
                direction, ahead = option["direction"], option["lookahead"] or {}
                *measures, block_probability = option["features"].values()
                yield (
                    *(seat, round_, direction.value, direction == move.direction),
                    *(" ".join(map(str, option["cells"])), option["gain"], *measures),
                    *(float(block_probability), *map(ahead.get, LOOKAHEAD), option["utility"]),
                )


def _cells(replay: Replay) -> Iterator[Row]:
    for seat, moves in enumerate(replay.moves):
        for board in (replay.start, *(move.after for move in moves)):
            for cell, value in enumerate(board.cells):
                yield seat, board.round, cell, *divmod(cell, 4), value


def _answers(replay: Replay, asked: list[Attempt]) -> Iterator[Row]:
    played = {round_: move.direction for round_, move in enumerate(replay.moves[-1])}
    for attempt in asked:
        for direction in Direction:
            if direction not in attempt.state["candidates"]:
                continue
            for answer in attempt.answers(direction, replay.manifest["rubrics"]):
                yield (
                    *(attempt.round, attempt.seq, direction.value, answer["dimension"]),
                    *(direction == played.get(attempt.round), answer["weight"], answer["score"]),
                    *(answer["confidence"], *answer["probabilities"]),
                )


def _requests(replay: Replay, asked: list[Attempt]) -> Iterator[Row]:
    model = model_of(replay.manifest)
    for attempt in asked:
        usage = attempt.usage or {}
        yield (
            *(attempt.round, attempt.seq, attempt.number, attempt.response is not None),
            *(attempt.status, attempt.latency_ms, attempt.request_id, model),
            *(usage.get("input_tokens"), usage.get("output_tokens")),
            *(attempt.error, attempt.rejected),
            attempt.request_body(model, replay.manifest["rubrics"]),
        )
