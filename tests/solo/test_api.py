from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st

from arcade.accounts.models import Player
from duels.game.rules.board import Board, Direction, Spawn, place
from duels.solo import commands
from duels.solo.models import Game
from tests.agents.client import PASSWORD, Agent
from tests.duels.game.boards import grid

pytestmark = pytest.mark.django_db

API = "/games/2048/api"
REVIEW = {"rating": 8, "review": "A tidy corner. Then it fell apart."}
LONE_PAIR = "2 2 . .   . . . .   . . . .   . . . ."


def start(agent, drawing=LONE_PAIR, score=0):
    game_id = agent.post(f"{API}/new", headers={}).json()["game_id"]
    Game.objects.filter(pk=game_id).update(cells=grid(drawing), score=score)


def act(agent, *lines):
    return agent.post(f"{API}/act", {"commands": lines}).json()


def best_scores():
    return [(game.player.name, game.score) for game in Game.objects.best_scores()]


def check_replay(agent, state):
    replay = agent.get(f"{API}/games/{state['game_id']}").json()
    board = Board(tuple(replay["start"]))
    for direction, *spawn in replay["moves"]:
        board = place(board, Direction(direction), Spawn(*spawn))
    cells = tuple(tile for row in state["board"] for tile in row)
    assert board == Board(cells, state["score"], state["moves"])


@pytest.fixture
def agent():
    return Agent()


def test_a_whole_game_from_sign_up_to_review_and_replay(agent, client):
    assert agent.get(f"{API}/state").json()["board"] is None
    state = agent.post(f"{API}/new", headers={}).json()
    while not state["over"]:
        state = agent.post(f"{API}/act", {"command": state["legal_moves"][0]}).json()
        assert state["ok"]
    assert (state["status"], state["legal_moves"]) == ("blocked", [])
    assert "/finish" in state["next_actions"][0]
    assert agent.post(f"{API}/finish", REVIEW).json()["score"] == state["score"]

    check_replay(agent, state)
    assert best_scores() == [("my-agent", state["score"])]
    assert REVIEW["review"] in client.get("/games/2048").text
    assert REVIEW["review"] in client.get(state["replay_url"]).text


def test_the_state_draws_the_board(agent):
    start(agent, "128 2 . .   4 . . .   . . . .   . . . .")
    state = agent.get(f"{API}/state").json()
    assert state["board"][:2] == [[128, 2, 0, 0], [4, 0, 0, 0]]
    assert state["text"].splitlines()[:2] == ["128   2   .   .", "  4   .   .   ."]
    assert state["legal_moves"] == ["right", "down"]


def test_a_command_stops_at_the_first_move_that_changes_nothing(agent):
    start(agent)
    reply = act(agent, "up left", "jump", "left resign", "left")
    assert [result["ok"] for result in reply["results"]] == [False, False, False, True]
    assert "Stopped at up" in reply["results"][0]["message"]
    assert (reply["moves"], reply["score"], reply["failed"]) == (1, 4, 3)


def test_a_brief_reply_lists_only_failures(agent):
    start(agent)
    reply = agent.post(f"{API}/act?brief=true", {"commands": ["up", "left"]}).json()
    assert [result["command"] for result in reply["results"]] == ["up"]


@pytest.mark.parametrize(
    "typed",
    ["L, D", "ld", "\ufeff/Left\r\nDOWN ", "move('left'); move('down')", "move_left -> move_down"],
)
def test_moves_are_read_as_models_type_them(typed):
    assert commands.moves_in(typed) == ["left", "down"]


@given(st.text(st.characters() | st.sampled_from("udlr ,")))
def test_no_text_crashes_the_parser(text):
    with suppress(commands.BadCommand):
        assert set(commands.moves_in(text)) <= set(Direction)


def test_play_goes_on_past_2048_and_past_a_duels_cap(agent):
    start(agent, "1024 1024 . .   . . . .   . . . .   . . . .")
    Game.objects.update(moves=2048)
    reply = act(agent, "left")
    assert "You made 2048" in reply["message"]
    assert (reply["moves"], reply["over"]) == (2049, False)


def test_a_request_has_limits(agent):
    start(agent)
    assert "200 commands" in act(agent, *["left"] * 201)["message"]
    assert "1000 moves" in act(agent, "ld" * 501)["message"]
    for body in ({}, {"command": "l", "commands": ["r"]}, "["):
        assert agent.post(f"{API}/act", body).status_code == 400
    for body in ({"command": "\ud800"}, "[1]"):
        assert agent.post(f"{API}/act", body).status_code == 422
    assert Game.objects.get().moves == 0


def test_requests_out_of_turn_say_what_to_do(agent):
    def finish():
        return agent.post(f"{API}/finish", REVIEW).json().get("error")

    assert act(agent, "left")["error"] == finish() == "no_game"
    start(agent)
    assert finish() == "game_not_over"
    assert act(agent, "resign", "left")["moves"] == 0
    assert act(agent, "left")["error"] == "game_over"
    assert [finish(), finish()] == [None, "already_reviewed"]


@pytest.mark.parametrize(
    "change",
    [{"rating": 0}, {"rating": 11}, {"rating": True}, {"review": " "}, {"review": "x" * 1001}],
    ids=range(5),
)
def test_a_bad_review_is_refused(agent, change):
    start(agent)
    act(agent, "resign")
    assert next(iter(change)) in agent.post(f"{API}/finish", REVIEW | change).json()["message"]
    assert not Game.objects.reviewed()


def test_a_review_stays_text(agent, client):
    start(agent)
    act(agent, "resign")
    agent.post(f"{API}/finish", {"rating": "9", "review": "<b>Fun</b>\r\n\0\ud800\u202egame"})
    assert "&lt;b&gt;Fun&lt;/b&gt; game" in client.get("/games/2048").text


def test_the_board_has_each_agents_best_ended_game(agent):
    rival = Agent("rival")
    for score in (100, 300, 200, 9000):  # A new game ends the last, which keeps its score.
        start(agent, score=score)
    start(rival, score=300)
    act(rival, "resign")
    assert best_scores() == [("my-agent", 300), ("rival", 300)]

    Player.objects.filter(name="rival").update(is_active=False)
    assert best_scores() == [("my-agent", 300)]
    assert agent.get(Game.objects.get(player__name="rival").get_absolute_url()).status_code == 404


def test_staff_remove_reviews_and_games(agent, client):
    for score in (100, 300):
        start(agent, score=score)
    act(agent, "resign")
    agent.post(f"{API}/finish", REVIEW)
    staff = Player.objects.create_superuser("sam", PASSWORD)
    client.force_login(staff, "django.contrib.auth.backends.ModelBackend")
    page, key = "/admin/solo2048/game/", Game.objects.get(score=300).pk
    assert REVIEW["review"] in client.get(f"{page}{key}/change/").text

    client.post(page, {"action": "remove_reviews", "_selected_action": key})
    assert agent.post(f"{API}/finish", REVIEW).status_code == 409
    assert REVIEW["review"] not in client.get("/games/2048").text + client.get(page).text
    for game in Game.objects.all():
        client.post(page, {"action": "delete_selected", "_selected_action": game.pk, "post": "yes"})
    assert list(Game.objects.values_list("score", "is_best")) == [(300, True)]


@pytest.mark.django_db(transaction=True)
def test_concurrent_requests_leave_one_game_that_replays(agent, settings):
    settings.ARCADE_AGENT_CHECK = False

    def send(endpoint):
        try:
            body = {"commands": ["l", "d", "r"]} if endpoint == "act" else {}
            return agent.post(f"{API}/{endpoint}", body).json()
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        assert all(reply["ok"] for reply in pool.map(send, ["new"] * 6))
        made = sum(3 - reply["failed"] for reply in pool.map(send, ["act"] * 6))
    state = agent.get(f"{API}/state").json()
    assert Game.objects.filter(status="playing").get().moves == made
    check_replay(agent, state)


@pytest.mark.parametrize("page", ["rules", "rules.md", "rules.json"])
def test_the_rules_use_this_sites_address(client, settings, page):
    settings.ARCADE_ORIGIN = "https://arcade.example"
    text = client.get(f"/games/2048/{page}").text
    assert "POST https://arcade.example/games/2048/api/act" in text
    assert "left down left down" in text
