"""What a replayed duel adds up to. `docs/exports.md` defines each measure.

A measure with nothing to go on is None, never zero.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import timedelta
from itertools import pairwise
from statistics import fmean

from arcade.base.types import Json
from duels.game.minds import features
from duels.game.record.attempts import Attempt, model_of
from duels.game.record.manifest import Opponent
from duels.game.record.packing import Moves
from duels.game.record.replay import PLAYERS, Move, Replay
from duels.game.rules import formats
from duels.game.rules.board import Cells, Direction, merges
from duels.game.rules.match import UNFINISHED, Match, Source

SMALLEST_MILESTONE = 64
MILLISECOND = timedelta(milliseconds=1)


def summary(replay: Replay) -> Json:
    """All that follows from the journal alone. `complete` adds the rest."""
    seats = [_seat(replay, number) for number in replay.match.numbers]
    against_jev = replay.manifest["opponent"] == Opponent.JEV
    return _terms_and_result(replay) | {
        "seats": seats,
        "jev": _jev(replay) if against_jev else None,
    }


def outline(opening: Json, match: Match) -> Json:
    """A lone board's story without its moves, or the measures that would take replaying them."""
    replay = Replay(opening, None)
    replay.match, replay.ended = match, match.status not in UNFINISHED
    rest = {"seats": [_standing(match, 0)], "jev": None, "outline": True}
    return {"summary": _terms_and_result(replay) | rest, "timeline": timeline(replay)}


def _terms_and_result(replay: Replay) -> Json:
    manifest = replay.manifest
    against_jev = manifest["opponent"] == Opponent.JEV
    return {
        "duel": replay.duel_id,
        "started_at": replay.started_at.isoformat(timespec="milliseconds"),
        "opponent": manifest["opponent"],
        "level": manifest["level"] or replay.level,  # The engine may have taken an open run.
        "format": replay.match.format.name,
        "goal": replay.match.format.goal,
        "guided": replay.match.format.is_guided,
        "move_cap": manifest["moveCap"],
        "switched": against_jev and replay.match.seats[1].source == Source.ENGINE,
        "ended": replay.ended,
        **replay.match.ending(),
    }


def complete(summary: Json, opinion: Json | None, price_per_million: float) -> Json:
    """Add what depends on the price of the day, and on the engine's opinion if there is one."""
    if summary["jev"] is None:
        return summary
    tokens = summary["jev"]["input_tokens"]
    cost = None if tokens is None else round(tokens * price_per_million / 1e6, 9)
    added = {
        "engine_agreement": opinion and opinion["jev_agreement"],
        "price_per_million_tokens": price_per_million,
        "estimated_cost": cost,
    }
    return summary | {"jev": summary["jev"] | added}


def format_of(summary: Json) -> formats.Format:
    rules = formats.ENDLESS if summary["format"] == "endless" else formats.CLASSIC
    if summary["goal"]:
        rules = formats.PEAKS[summary["goal"]].rules
    return formats.named(rules, summary["move_cap"], summary["guided"])


def timeline(replay: Replay) -> Json:
    """Just enough to redraw every position, and to chart the time that each move took."""
    latency: Counter[int] = Counter()
    for attempt in attempts(replay):
        latency[attempt.round] += attempt.latency_ms
    return {
        "start": list(replay.start.cells),
        "moves": [[[move.direction, *move.spawn] for move in moves] for moves in replay.moves],
        "move_ms": [move_times(moves) for moves in replay.moves],
        "latency_ms": [latency.get(round_) for round_ in range(max(latency, default=-1) + 1)],
    }


def timeline_with(story: Json, journaled: list[Moves]) -> Json:
    """A `timeline` again, from a story that lacks its moves, and the journal that has those."""
    rest, seats = story["timeline"], journaled[: len(story["summary"]["seats"])]
    return {
        "start": rest["start"],
        "moves": [list(zip(*moves[:3], strict=True)) for moves in seats],
        "move_ms": [_gaps(moves.sources, moves.times_ms) for moves in seats],
        "latency_ms": rest["latency_ms"],
    }


def attempts(replay: Replay) -> list[Attempt]:
    return [Attempt.from_event(event) for event in replay.attempts]


def move_times(moves: list[Move]) -> list[int | None]:
    """Milliseconds since the seat's last move. Unknown for a machine's and a recording's."""
    times = [(move.at - moves[0].at) // MILLISECOND for move in moves]
    return _gaps([move.source for move in moves], times)


def _gaps(sources: Sequence[str], times: list[int]) -> list[int | None]:
    if not sources or sources[0] not in PLAYERS:  # A player's seat never changes hands.
        return [None] * len(sources)
    return [None, *(at - last if at >= last else None for last, at in pairwise(times))]


def percentiles(values: Iterable[int]) -> Json | None:
    """By nearest rank, so each is a value that really occurred."""
    if not (ordered := sorted(values)):
        return None
    ranks = {"p50": 50, "p90": 90, "p99": 99, "max": 100}
    return {name: ordered[math.ceil(len(ordered) * rank / 100) - 1] for name, rank in ranks.items()}


def mean(values: Sequence[float]) -> float | None:
    return round(fmean(values), 4) if values else None


def _standing(match: Match, number: int) -> Json:
    seat = match.seats[number]
    return {
        "source": seat.source,
        "recorded_at": seat.recorded_at and seat.recorded_at.isoformat(),
        "status": seat.left or match.status_of(number),
        "moves": seat.board.round,
        "score": seat.board.score,
        "largest_tile": max(seat.board.cells),
    }


def _seat(replay: Replay, number: int) -> Json:
    moves = replay.moves[number]
    boards = [move.after.cells for move in moves]
    merged = [merges(move.before.cells, move.direction) for move in moves]
    played = [move.direction for move in moves]
    turns = Counter(pairwise(played))
    return _standing(replay.match, number) | {
        "merges": sum(map(len, merged)),
        "milestones": _milestones(merged),
        "directions": {direction: played.count(direction) for direction in Direction},
        "transitions": {one: {then: turns[one, then] for then in Direction} for one in Direction},
        "corner_share": mean([features.largest_in_corner(cells) for cells in boards]),
        "monotonicity": mean([features.monotonicity(cells) for cells in boards]),
        "empty_cells": mean([cells.count(0) for cells in boards]),
        "move_ms": percentiles(ms for ms in move_times(moves) if ms is not None),
        "heatmaps": {
            "occupancy": _heat(cell for cells in boards for cell in range(16) if cells[cell]),
            "merges": _heat(cell for made in merged for cell in made),
            "spawns": _heat(move.spawn.cell for move in moves),
            "largest_tile": _heat(cell for cells in boards for cell in _largest(cells)),
        },
    }


def _milestones(merged: list[dict[int, int]]) -> list[Json]:
    """By what each move made, since a Summit starts with large tiles."""
    reached: dict[int, int] = {}
    for moves, made in enumerate(merged, start=1):
        for tile in made.values():
            reached.setdefault(tile, moves)
    tiles = sorted(tile for tile in reached if tile >= SMALLEST_MILESTONE)
    return [{"tile": tile, "moves": reached[tile]} for tile in tiles]


def _largest(cells: Cells) -> list[int]:
    largest = max(cells)
    return [cell for cell, tile in enumerate(cells) if tile == largest]


def _heat(cells: Iterable[int]) -> list[int]:
    counts = Counter(cells)
    return [counts[cell] for cell in range(16)]


def _jev(replay: Replay) -> Json:
    asked, moves, rubrics = attempts(replay), replay.moves[1], replay.manifest["rubrics"]
    failed = Counter(attempt.status for attempt in asked if attempt.response is None)
    metered = [attempt.usage for attempt in asked if attempt.usage]
    confidences = [
        answer["confidence"]
        for attempt in asked
        if attempt.round < len(moves)
        for answer in attempt.answers(moves[attempt.round].direction, rubrics)
    ]
    sources = Counter(move.source for move in moves)
    return {
        "model": model_of(replay.manifest),
        "moves_by_source": {by: sources[by] for by in (Source.JEV, Source.FORCED, Source.ENGINE)},
        "requests": len(asked),
        "retries": len(asked) - len({attempt.round for attempt in asked}),
        "failures": failed.total(),
        "failures_by_status": [{"status": code, "count": count} for code, count in failed.items()],
        "latency_ms": percentiles(attempt.latency_ms for attempt in asked),
        "confidence": mean(confidences),
        "metered_requests": len(metered),
        "usage_completeness": mean([attempt.usage is not None for attempt in asked]),
        "input_tokens": sum(usage["input_tokens"] for usage in metered) if metered else None,
        "output_tokens": sum(usage["output_tokens"] for usage in metered) if metered else None,
    }
