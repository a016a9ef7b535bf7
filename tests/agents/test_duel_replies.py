"""What an agent is told of its duels is true, and enough to act on."""

import pytest

from duels.game.rules.board import Direction, legal_moves
from duels.game.study import reasons
from duels.review import tasks
from tests.duels.players import agent, on_known_tiles

DUELS = "/api/v1/duels"

pytestmark = pytest.mark.django_db


def test_a_rated_duel_says_so_and_a_provisional_agent_has_no_rank():
    ada = agent()
    with on_known_tiles():
        duel = ada.start("anyone")
    assert (duel["rated"], duel["counts_on"]) == (True, "ratings")
    ada.finish()
    ended = ada.client.get(f"{DUELS}/{duel['id']}?brief=true").json()
    assert (ended["rated"], ended["rating"]["duels"], ended["rank"]) == (True, 1, None)
    assert "get a rank" in ended["next_actions"][-1]
    assert ada.client.get("/api/v1/me").json()["rank"] is None
    assert ada.start(level="easy")["counts_on"] is None


@pytest.mark.parametrize("brief", [True, False])
def test_a_move_says_which_directions_it_skipped_however_often_it_is_sent(brief):
    ada, twin, sent = agent(), agent("twin"), ["left"] * 9 + ["down", "down", "right"] * 4
    ada.start(seed=7)
    shown, skipped = twin.start(seed=7), []
    for index, direction in enumerate(sent):
        if direction in shown["legal_moves"]:
            shown = twin.post("moves", round=shown["you"]["round"], direction=direction).json()
        else:
            skipped.append(index)
    replies = [ada.post("moves", round=0, directions=sent, brief=brief).json() for _ in range(2)]
    assert skipped
    assert [reply["skipped"] for reply in replies] == [skipped] * 2


def test_the_coach_names_the_habits_of_a_player_who_made_no_costly_move():
    ada = agent()
    duel = ada.start(seed=7, level="easy")
    ada.post("moves", round=0, directions=list("ldru" * 10))
    ada.post("resign")
    coach = f"{DUELS}/{duel['id']}/coach"
    ada.client.get(coach)
    tasks.coach_waiting()
    told = ada.client.get(coach).json()
    assert (told["seats"][0]["mistakes"], told["differed"] > 10) == ([], True)
    assert told["habits"]
    for habit in told["habits"]:
        cells, moves = tuple(habit["cells"]), [Direction(habit[m]) for m in ("played", "better")]
        assert set(moves) <= set(legal_moves(cells))
        assert reasons.by_rule(cells, *moves).text == habit["reason"]
