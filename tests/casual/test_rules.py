"""The browser's rules and the site's, on seeded random boards and games of every size."""

import json
import subprocess
from pathlib import Path
from random import Random

import pytest

from duels.game.rules import board, records
from duels.game.rules.board import Direction
from duels.game.rules.records import SIZES, USUAL

STEPS = 3000


def random_board(dice, size):
    """From a few neighbouring values, so that merges and blocked boards are both common."""
    lowest, emptiness = dice.randint(1, 17), dice.choice([0, 0, 0.2, 0.7])
    values = [2**power for power in range(lowest, lowest + dice.randint(1, 9))]
    count = size.rows * size.columns
    return tuple(0 if dice.random() < emptiness else dice.choice(values) for _ in range(count))


@pytest.fixture(scope="module")
def trials():
    dice = Random(41)
    asked = [
        size._asdict()
        | {"boards": [random_board(dice, size) for _ in range(400)], "steps": STEPS}
        | {"dice": [dice.random() for _ in range(5 * STEPS)]}
        for size in SIZES
    ]
    script = Path(__file__).with_name("rules.js")
    answers = subprocess.check_output(["node", script], input=json.dumps(asked).encode())
    return dict(zip(SIZES, zip(asked, json.loads(answers), strict=True), strict=True))


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_a_slide_is_the_same_in_both(trials, size):
    asked, answer = trials[size]
    for cells, slides in zip(asked["boards"], answer["slides"], strict=True):
        for direction, theirs in zip(Direction, slides, strict=True):
            ours = size.slide(cells, direction)
            assert ours == ((tuple(theirs["cells"]), theirs["gain"]) if theirs else (cells, 0))
            assert size != USUAL or ours == board.slide(cells, direction)
        assert size.is_blocked(cells) == (not any(slides))


@pytest.mark.parametrize("size", SIZES, ids=str)
def test_a_game_that_the_browser_plays_and_undoes_replays_to_the_same_board(trials, size):
    _, answer = trials[size]
    start = records.opening(size, tuple(answer["start"]))
    assert len(answer["stops"]) > 10
    for stop in answer["stops"]:
        end = records.replay(size, start, stop["moves"])
        assert (list(end.cells), end.score) == (stop["cells"], stop["score"])
        assert size.is_blocked(end.cells) == stop["isBlocked"]


def test_one_new_tile_in_ten_is_a_four(trials):
    games = [
        max((stop["moves"] for stop in answer["stops"]), key=len) for _, answer in trials.values()
    ]
    values = "".join(games)[2::3]
    assert values.count("4") / len(values) == pytest.approx(0.1, abs=0.025)
