import json

import pytest
import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st

from duels.game.minds import jev
from duels.game.rules.board import Board, Direction
from tests.duels.game.boards import RISKY, grid, playable_cells
from tests.standins.jev import respond

MODEL = "jev-1.13.0"
OPEN = Board(grid(". . . .   . 2 4 .   . 2 . .   . . . ."), round=5)
RUBRICS = jev.rubrics("hard")


@pytest.fixture
def state():
    return jev.build_state(OPEN, "hard", 2048)


@pytest.fixture
def payload(state):
    return respond(jev.build_request(MODEL, state, RUBRICS))


def read(payload, state):
    return jev.read_response(payload, MODEL, state, RUBRICS)


def scored(state, **scores):
    questions = jev.build_request(MODEL, state, RUBRICS)["questions"]
    return {"answers": {name: {"score": scores.get(name, 0)} for name in questions}}


@settings(derandomize=True, deadline=None, max_examples=40)
@given(playable_cells, st.sampled_from(list(jev.LEVELS)))
def test_a_decision_survives_being_stored(cells, level):
    rubrics, state = jev.rubrics(level), jev.build_state(Board(cells), level, 2048)
    request = jev.build_request(MODEL, state, rubrics)
    response = jev.read_response(respond(request), MODEL, state, rubrics)
    state2, response2, rubrics2 = json.loads(rfc8785.dumps([state, response, rubrics]))

    assert jev.state_matches(state2, Board(cells), 2048)
    assert jev.build_request(MODEL, state2, rubrics2) == request
    assert jev.read_response(response2, MODEL, state2, rubrics2) == response
    assert jev.choose(state2, response2, rubrics2) == jev.choose(state, response, rubrics)
    looks = [one["lookahead"] for one in state["candidates"].values() if one["lookahead"]]
    assert sum(look["nodes"] for look in looks) <= jev.LEVELS[level].node_budget
    assert len({look["depth"] for look in looks}) == (level != "easy")


def test_the_lookahead_stops_at_the_move_cap():
    state = jev.build_state(Board(RISKY, round=2046), "jev", 2048)
    assert state["candidates"]["down"]["lookahead"]["depth"] == 1


def test_utility_is_weighted_scores_less_twice_the_chance_of_a_block():
    state = jev.build_state(Board(RISKY), "hard", 2048)
    response = scored(state, RIGHT_merge=4, RIGHT_space=4, RIGHT_anchor=4, DOWN_space=2)
    assert jev.utilities(state, response, RUBRICS) == {"right": -0.8, "down": 0.15}
    assert jev.choose(state, response, RUBRICS) == Direction.DOWN


def test_ties_go_up_right_down_left(state):
    response = scored(state, RIGHT_merge=0.6, LEFT_merge=0.2, LEFT_anchor=1)
    assert jev.choose(state, response, RUBRICS) == Direction.RIGHT


@pytest.mark.parametrize(
    "change",
    [
        {"score": 4.01},
        {"score": float("nan")},
        {"score": "2"},
        {"confidence": True},
        {"type": "choice"},
        {"probabilities": {"0": 1}},
        {"score": 0, "probabilities": {"0": 0.96, "1": 0, "2": 0, "3": 0, "4": 0}},
        {"score": 0.07, "probabilities": {"0": 1, "1": 0, "2": 0, "3": 0, "4": 0}},
    ],
)
def test_a_bad_answer_is_refused_by_name(state, payload, change):
    payload["answers"]["UP_merge"] |= change
    with pytest.raises(jev.InvalidAnswer, match="UP_merge"):
        read(payload, state)


def test_rounding_up_to_the_tolerances_is_accepted(state, payload):
    chances = {"0": 0.97, "1": 0, "2": 0, "3": 0, "4": 0}
    payload["answers"]["UP_merge"] |= {"score": 0.06, "probabilities": chances}
    assert read(payload, state)["answers"]["UP_merge"]["score"] == 0.06


def test_another_model_or_a_missing_answer_is_refused(state, payload):
    for bad in (None, [], payload | {"model": "jev-2.0.0"}, payload | {"answers": {}}):
        with pytest.raises(jev.InvalidAnswer):
            read(bad, state)


def test_only_documented_and_storable_fields_are_kept(state, payload):
    del payload["usage"]
    payload["answers"]["UP_merge"] |= {"debug": 1, "legend": {"0": "a\0\ud800", "9": "b"}}
    response = read(payload | {"debug": 1}, state)
    assert response["usage"] is None
    assert response["answers"]["UP_merge"]["legend"] == {"0": "a??"}
    assert "legend" not in response["answers"]["UP_space"]
    assert b"debug" not in rfc8785.dumps(response)
    assert read(response, state) == response


@pytest.mark.parametrize(
    "forge",
    [
        lambda state: state.update(remainingMoves=1),
        lambda state: state.update(candidates=None),
        lambda state: state["board"].reverse(),
        lambda state: state["candidates"].pop("up"),
        lambda state: state["candidates"].update(sideways={}),
        lambda state: state["candidates"]["up"].update(gain=8),
        lambda state: state["candidates"]["up"]["afterstate"].reverse(),
        lambda state: state["candidates"]["up"]["features"].update(blockProbability=1),
    ],
)
def test_a_forged_state_does_not_match(state, forge):
    forge(state)
    assert not jev.state_matches(state, OPEN, 2048)
