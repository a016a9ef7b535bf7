"""The figures, against games that are small enough to work out here."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from duels.game.record import manifest, verifier
from duels.game.record.chain import EventType
from duels.game.record.manifest import Opponent
from duels.game.record.scribe import Scribe
from duels.game.rules import formats
from duels.game.rules.board import Direction, merges, slide
from duels.game.study import analysis, bench, coach, judges, lab
from tests.review.games import ask_jev, jev_scribe, resealed

# From a 2 in each of the first two cells. Only the rows that hold a tile are drawn.
WORKED_GAME = [
    # direction, spawn's cell and value, score, second     board after
    ("left", 1, 4, 4, 1),  #                               top: 4 4 . .
    ("right", 4, 2, 12, 3),  #                             top: . . . 8, second: 2 . . .
    ("down", 13, 2, 12, 4),  #                             bottom: 2 2 . 8
    ("left", 14, 2, 16, 9),  #                             bottom: 4 8 2 .
]


def by_cell(counts):
    return [counts.get(cell, 0) for cell in range(16)]


@pytest.fixture(scope="module")
def worked():
    """An unfinished duel has no seed to obey, so its spawns can be chosen."""
    scribe = Scribe.begin(manifest.build(Opponent.ENGINE, "easy", 2048), bytes(32))
    scribe.events[0]["data"] |= {"cells": by_cell({0: 2, 1: 2}), "source": "person"}
    for round_, (direction, cell, value, score, second) in enumerate(WORKED_GAME):
        move = {"seat": 0, "round": round_, "direction": direction, "source": "person"}
        spawn = {"cell": cell, "value": value}
        scribe.note(EventType.MOVE_MADE, move | {"spawn": spawn, "score": score})
        scribe.events[-1]["occurredAt"] = f"2026-01-01T00:00:0{second}.000Z"
    return verifier.verify(resealed(scribe.bundle()))


def test_a_players_figures(worked):
    seat = analysis.summary(worked)["seats"][0]
    assert (seat["moves"], seat["score"], seat["merges"], seat["largest_tile"]) == (4, 16, 3, 8)
    assert seat["directions"] == {"up": 0, "right": 1, "down": 1, "left": 2}
    turns = {(a, b): n for a, row in seat["transitions"].items() for b, n in row.items() if n}
    assert turns == {("left", "right"): 1, ("right", "down"): 1, ("down", "left"): 1}
    assert seat["corner_share"] == 3 / 4
    # Only the last board zigzags: its ranks 2, 3, 1 rise by 1 and fall by 2.
    assert seat["monotonicity"] == round((1 + 1 + 1 + 2 / 3) / 4, 4)
    assert seat["empty_cells"] == (14 + 14 + 13 + 13) / 4
    assert seat["move_ms"] == {"p50": 2000, "p90": 5000, "p99": 5000, "max": 5000}
    assert seat["heatmaps"] == {
        "occupancy": by_cell({0: 1, 1: 1, 3: 1, 4: 1, 12: 2, 13: 2, 14: 1, 15: 1}),
        "merges": by_cell({0: 1, 3: 1, 12: 1}),
        "spawns": by_cell({1: 1, 4: 1, 13: 1, 14: 1}),
        "largest_tile": by_cell({0: 1, 1: 1, 3: 1, 15: 1, 13: 1}),
    }


def test_a_seat_with_no_move_has_unknown_means(worked):
    seat = analysis.summary(worked)["seats"][1]
    assert [seat[name] for name in ("corner_share", "monotonicity", "move_ms")] == [None] * 3


def test_the_engine_has_no_opinion_before_the_end(worked):
    assert coach.opinion(worked) is None
    story = {"summary": analysis.summary(worked), "timeline": analysis.timeline(worked)}
    options = lab.decision(story, {}, 0, 3, [])["candidates"]
    assert [(option["direction"], option["gain"]) for option in options] == [
        ("up", 0),
        ("right", 4),
        ("left", 4),
    ]
    assert not any(option["lookahead"] for option in options)


@given(st.tuples(*[st.sampled_from([0, 0, 2, 2, 4, 8])] * 16), st.sampled_from(Direction))
def test_merges_account_for_a_slides_gain_and_its_freed_cells(cells, direction):
    made, slid = merges(cells, direction), slide(cells, direction)
    assert sum(made.values()) == slid.gain
    assert len(made) == slid.cells.count(0) - cells.count(0)
    assert all(slid.cells[cell] == tile for cell, tile in made.items())


def test_a_milestone_is_the_first_move_that_shows_its_tile():
    seed, format_ = bench.seed_number(1), formats.named(formats.CLASSIC, 200)
    game = bench.run(bench.greedy_move, seed, format_)
    replay = verifier.verify(bench.bundle("greedy", game, seed, format_))
    largest = [max(turn.after.cells) for turn in bench.turns(bench.greedy_move, seed, format_)]
    expected = [{"tile": t, "moves": largest.index(t) + 1} for t in (64, 128, 256) if t in largest]
    assert analysis.summary(replay)["seats"][0]["milestones"] == expected != []


def test_jevs_figures():
    scribe = jev_scribe(move_cap=3, level="easy")
    ask_jev(scribe, fails=True, latencyMs=900)
    ask_jev(scribe, latencyMs=100, usage={"input_tokens": 1500, "output_tokens": 4})
    ask_jev(scribe, latencyMs=300, usage=None)
    ask_jev(scribe, latencyMs=200, usage={"input_tokens": 500, "output_tokens": 3})
    for _ in range(3):
        scribe.move(0, bench.greedy_move(scribe.board(0)))
    answered = [e for e in scribe.events if e["data"].get("response")]
    for event, confidence in zip(answered, (0.2, 0.4, 0.9), strict=True):
        for answer in event["data"]["response"]["answers"].values():
            answer["confidence"] = confidence
    replay = verifier.verify(resealed(scribe.bundle()))

    values = judges.Ordinary().scan([move.before for move in replay.moves[1]]).values
    agreed = sum(
        valued[judges.DIRECTIONS.index(move.direction)] == np.nanmax(valued)
        for valued, move in zip(values, replay.moves[1], strict=True)
    )
    assert analysis.complete(analysis.summary(replay), coach.opinion(replay), 0.5)["jev"] == {
        "model": "jev-1.13.0",
        "moves_by_source": {"jev": 3, "forced": 0, "engine": 0},
        "requests": 4,
        "retries": 1,
        "failures": 1,
        "failures_by_status": [{"status": 529, "count": 1}],
        "latency_ms": {"p50": 200, "p90": 900, "p99": 900, "max": 900},
        "confidence": 0.5,
        "metered_requests": 2,
        "usage_completeness": 0.5,
        "input_tokens": 2000,
        "output_tokens": 7,
        "engine_agreement": round(agreed / 3, 4),
        "price_per_million_tokens": 0.5,
        "estimated_cost": 0.001,
    }
    assert analysis.timeline(replay)["latency_ms"] == [1000, 300, 200]


def test_unknown_usage_is_not_free():
    scribe = jev_scribe(move_cap=5)
    ask_jev(scribe, usage=None)
    jev = analysis.complete(analysis.summary(verifier.verify(scribe.bundle())), None, 1)["jev"]
    unknown = ("input_tokens", "output_tokens", "estimated_cost", "engine_agreement")
    assert [jev[name] for name in unknown] == [None] * 4
    assert jev["usage_completeness"] == 0
