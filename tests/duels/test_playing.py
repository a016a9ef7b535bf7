import json
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.base.limits import Limit
from arcade.discord.models import Channel, Server
from duels import tasks
from duels.actions import starting
from duels.game.record import verifier
from duels.game.rules.board import Direction, legal_moves
from duels.models import Duel, Event
from tests.agents.client import Agent
from tests.duels.players import (
    Browser,
    body_of,
    person,
    run_machine,
    run_out_of_time,
    short_lived_move,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def guest():
    browser = Browser()
    browser.start(level="easy")
    return browser


def test_a_browser_becomes_a_guest_with_its_first_duel_and_keeps_its_csrf_token():
    client = Client(enforce_csrf_checks=True)
    headers = {"X-CSRFToken": client.get("/").cookies["csrftoken"].value}
    assert not Player.objects.exists()
    assert client.post("/api/v1/duels", {}, "application/json").status_code == 403

    duel = client.post("/api/v1/duels", {}, "application/json", headers=headers).json()
    assert (duel["status"], duel["ranked"], duel["outcome"]) == ("active", False, None)
    assert duel["you"]["cells"] == duel["opponent"]["cells"]
    assert (duel["opponent"]["kind"], duel["opponent"]["name"]) == ("engine", "Engine")
    assert client.post(f"/api/v1/duels/{duel['id']}/resign", headers=headers).status_code == 200
    assert Player.objects.get().is_guest


@pytest.mark.parametrize(
    "terms", [{"opponent": "gary"}, {"level": "jev"}, {"moves": 100}, {"level": "\0"}]
)
def test_bad_terms_are_named_and_make_no_guest(terms):
    response = Browser().send("/api/v1/duels", **terms)
    assert response.status_code == 422
    assert next(iter(terms)) in response.json()["message"]
    assert not Player.objects.exists()


def test_letter_case_and_spaces_do_not_matter():
    browser = Browser()
    duel = browser.start(" Engine", level="HARD ")
    assert duel["opponent"]["level"] == "hard"
    direction = f" {short_lived_move(duel).upper()} "
    assert browser.post("moves", round=0, direction=direction).json()["you"]["round"] == 1


def test_the_same_move_again_changes_nothing(guest):
    direction = short_lived_move(guest.duel)
    guest.move(2)
    events = Event.objects.count()
    again = guest.post("moves", round=0, direction=direction)
    assert (again.status_code, again.json()["you"]["round"]) == (200, 2)
    assert Event.objects.count() == events


@pytest.mark.parametrize("round_", [-1, 0, 2, 10**30])
def test_any_other_wrong_round_is_a_conflict(guest, round_):
    other = next(way for way in Direction if way != short_lived_move(guest.duel))
    guest.move()
    response = guest.post("moves", round=round_, direction=other)
    assert (response.status_code, response.json()["expected"]) == (409, 1)


def test_a_slide_that_moves_nothing_advances_nothing(guest):
    while len(legal := legal_moves(tuple(guest.duel["you"]["cells"]))) == 4:
        guest.move()
    stuck, before = next(way for way in Direction if way not in legal), guest.duel
    assert guest.post("moves", round=before["you"]["round"], direction=stuck).status_code == 422
    assert guest.look() == before


def test_a_private_duel_does_not_exist_for_anyone_else(guest):
    stranger = Browser()
    stranger.start()
    for client in (stranger.client, Client()):
        for path in (guest.path, f"{guest.path}/bundle", f"/duels/{guest.duel['id']}"):
            assert client.get(path).status_code == 404
        for action in ("moves", "resign", "share", "retry", "switch-to-practice", "rematch"):
            body = {"round": 0, "direction": "up"} if action == "moves" else {}
            assert (
                client.post(f"{guest.path}/{action}", body, "application/json").status_code == 404
            )


def test_a_shared_duel_can_be_watched_but_not_played(guest):
    guest.post("share")
    assert Client().get(guest.path).json()["seat"] is None
    assert Client().post(f"{guest.path}/resign").status_code == 403
    guest.post("share", visibility="private")
    assert Client().get(guest.path).status_code == 404


def test_the_engine_plays_ahead_unseen(guest):
    guest.move(3)
    run_machine(guest.duel["id"])
    assert Duel.objects.get().match.seats[1].board.round == 3 + 16 + 3 * 3
    assert guest.look()["opponent"]["round"] == 3
    assert len(guest.client.get(f"{guest.path}/moves?seat=1").json()) == 3


def test_a_whole_duel_is_won_on_score_and_verifies(guest):
    duel = guest.finish()
    ours, theirs = duel["you"]["score"], duel["opponent"]["score"]
    assert (duel["status"], duel["verified"]) == ("finished", True)
    assert duel["outcome"] == ("win" if ours > theirs else "loss" if ours < theirs else "draw")
    assert (duel["you"]["status"], duel["opponent"]["status"]) == ("blocked", "blocked")
    assert verifier.verify(guest.bundle(), duel["head"]).match.ending()["scores"] == [ours, theirs]
    lines = body_of(guest.client.get(f"{guest.path}/journal")).splitlines()
    assert [json.loads(line) for line in lines] == guest.bundle()["events"]
    assert guest.post("moves", round=duel["you"]["round"], direction="up").status_code == 409


def test_a_sprint_stops_each_board_at_256_moves():
    browser = Browser()
    browser.start(level="master", moves=256)
    rival = browser.finish()["opponent"]
    assert (rival["round"], rival["status"]) == (256, "move_cap")


def test_the_seed_is_stored_encrypted_until_the_end(guest):
    seed = Duel.objects.get().seed.hex()
    stored = str(list(Duel.objects.values()) + list(Event.objects.values()))
    assert seed not in stored
    assert guest.bundle()["seed"] is None
    assert guest.post("resign").json()["outcome"] == "loss"
    assert guest.bundle()["seed"] == seed


def test_a_sixth_unfinished_duel_is_refused(guest):
    for _ in range(4):
        guest.start()
    assert guest.send("/api/v1/duels").json()["error"] == "too_many_duels"
    guest.post("resign")
    assert guest.send("/api/v1/duels").status_code == 201


def test_a_duel_against_a_machine_left_for_30_days_has_no_winner(guest):
    deadline = Duel.objects.get().deadlines[0]
    assert abs(deadline - timezone.now() - timedelta(days=30)) < timedelta(minutes=1)
    tasks.sweep()
    assert guest.look()["status"] == "active"

    run_out_of_time(seat=0)
    assert guest.post("moves", round=0, direction=short_lived_move(guest.duel)).status_code == 409
    tasks.sweep()
    assert (guest.look()["status"], guest.duel["outcome"]) == ("expired", None)
    assert guest.duel["verdict"] == {
        "kind": "expired",
        "text": "No result: it was left for 30 days.",
    }
    assert verifier.verify(guest.bundle()).match.winner is None


def test_a_rematch_has_the_same_terms_and_a_new_seed():
    browser = Browser()
    first = browser.start(level="hard", moves=256)
    assert browser.post("rematch").status_code == 409
    browser.post("resign")
    second = browser.post("rematch").json()
    assert (second["opponent"]["level"], second["moves"]) == ("hard", 256)
    assert second["commitment"] != first["commitment"]


def test_a_rematch_after_the_switch_to_practice_is_against_the_engine(jev):
    ada = Browser(person())
    ada.start("jev", level="jev")
    ada.post("switch-to-practice")
    ada.post("resign")
    again = ada.post("rematch").json()
    assert (again["opponent"]["kind"], again["opponent"]["level"]) == ("engine", "master")
    assert not again["ranked"]


def test_a_rematch_at_another_level_keeps_the_length_and_the_channel(jev):
    ada = Browser(person())
    channel = Channel.objects.create(id="70", server=Server.objects.create(id="7"), approved=True)
    ada.start("jev", level="easy", moves=256)
    Duel.objects.update(channel=channel)  # By a launch whose grant has since run out.
    ada.post("resign")
    assert ada.post("rematch", level="master").status_code == 422
    harder = Duel.objects.get(pk=ada.post("rematch", level="normal").json()["id"])
    assert (harder.level, harder.move_cap, harder.channel) == ("normal", 256, channel)

    ada.start(daily="today")
    ada.post("resign")
    assert ada.post("rematch", level="master").status_code == 422


def test_an_agent_duels_the_engine_as_an_agent():
    browser = Browser()
    browser.client = Agent().client
    assert browser.start(level="easy")["you"]["source"] == "agent"
    assert browser.finish()["verified"]
    assert {move.source for move in verifier.verify(browser.bundle()).moves[0]} == {"agent"}


def test_a_late_move_costs_the_queries_of_an_early_one(guest):
    def queries_of_a_move():
        run_machine(guest.duel["id"])
        with CaptureQueriesContext(connection) as queries:
            guest.move()
        return len(queries)

    early = queries_of_a_move()
    guest.move(20)
    assert queries_of_a_move() == early


def test_a_days_first_duel_renews_a_guests_cookie(guest, pass_days):
    pass_days(80)
    assert "sessionid" in guest.send("/api/v1/duels").cookies
    assert Session.objects.get().expire_date > timezone.now() + timedelta(days=89)
    assert "sessionid" not in guest.send("/api/v1/duels").cookies


def test_api_errors_are_json_that_names_the_cause(guest):
    wrong_method = guest.client.put(f"{guest.path}/resign")
    assert (wrong_method.json()["error"], wrong_method["Allow"]) == ("method_not_allowed", "POST")
    browser = Client(enforce_csrf_checks=True, headers={"Origin": "http://testserver"})
    assert "X-CSRFToken" in browser.post("/api/v1/duels").json()["message"]
    assert guest.client.post("/api/v1/duels", "[]", "application/json").status_code == 422
    assert guest.send("/api/v1/duels", opponent="jev", daily="2026-01-01").status_code == 422


def test_a_refused_start_costs_none_of_the_quota(guest, monkeypatch):
    monkeypatch.setattr(starting, "NEW_DUELS", Limit("new duels", 5, 10**9))
    for _ in range(4):
        guest.start()
    assert {guest.send("/api/v1/duels").status_code for _ in range(3)} == {409}
    guest.post("resign")
    assert guest.send("/api/v1/duels").status_code == 201
    guest.post("resign")
    assert guest.send("/api/v1/duels").status_code == 429
