"""The check, seen through a game that needs it."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from arcade.accounts.agents import puzzles, tasks
from arcade.accounts.agents.models import SpentPuzzle
from duels.solo import actions
from duels.solo.models import Game
from tests.agents.client import Agent, answer_headers, solve

ACT = "/games/2048/api/act"
RESIGN = {"command": "resign"}


@pytest.fixture
def agent(db):
    agent = Agent()
    agent.post("/games/2048/api/new", headers={})
    return agent


def reason(response):
    assert response.status_code == 428
    assert solve(response.json()["camp_check"]["puzzle"]) > 0
    return response.json()["reason"]


def test_every_puzzle_has_one_reading_and_it_is_the_answer(monkeypatch):
    nonces = [str(number) for number in range(2000)]
    assert all(solve(text) == answer for text, answer in map(puzzles.problem_for, nonces))
    monkeypatch.setattr(puzzles, "_scramble", lambda word, dice: word)
    words = set(re.findall("[a-z]+", " ".join(puzzles.problem_for(n).text for n in nonces)))
    assert len({"".join(sorted(word)) for word in words}) == len(words)


def test_a_token_says_nothing_without_the_sites_key(settings):
    ours = puzzles.problem_for("nonce")
    settings.SECRET_KEY = "another"
    assert puzzles.problem_for("nonce") != ours


@pytest.mark.parametrize("name", ["camp", "agent"])
@pytest.mark.parametrize("place", ["headers", "body"])
def test_both_names_work_in_headers_and_in_the_body(agent, name, place):
    check = agent.get(f"/api/v1/{name}-check").json()[f"{name}_check"]
    token, answer = check["token"], solve(check["puzzle"])
    if place == "headers":
        headers = {f"X-{name}-Check": token, f"X-{name}-Answer": f" {answer}.00"}
        response = agent.post(ACT, RESIGN, headers)
    else:
        response = agent.post(ACT, RESIGN | {f"{name}_check": token, f"{name}_answer": answer}, {})
    assert response.json()["over"]
    assert response.json()["camp_check"] == response.json()["agent_check"] != check


@pytest.mark.parametrize(
    ("token", "answer", "expected"),
    [
        (None, None, "missing"),
        ("real", "twelve", "missing"),
        ("real", [12], "missing"),
        ("real", 10**400, "missing"),
        ("real", "nan", "wrong"),
        ("made.up.\ud800\0", 1, "unknown"),
    ],
    ids=range(6),
)
def test_a_post_without_a_right_answer_changes_nothing(agent, token, answer, expected):
    token = agent.check["token"] if token == "real" else token
    body = RESIGN | {"camp_check": token, "camp_answer": answer}
    assert reason(agent.post(ACT, body, {})) == expected
    assert not Game.objects.get().is_over


def test_a_puzzle_allows_one_guess(agent):
    right = answer_headers(agent.check)
    assert reason(agent.post(ACT, RESIGN, right | {"X-Camp-Answer": "-1"})) == "wrong"
    assert reason(agent.post(ACT, RESIGN, right)) == "used"
    assert agent.post(ACT, RESIGN).json()["over"]


@pytest.mark.parametrize(("body", "ran"), [(RESIGN, True), ({"command": 7}, False)])
def test_a_retry_is_told_whether_its_first_try_ran(agent, body, ran):
    headers = answer_headers(agent.check)
    first, retry = (agent.post(ACT, body, headers) for _ in range(2))
    assert first.json()["next_actions"]
    assert (retry.status_code, retry.json()["already_ran"]) == (428, ran)


def test_a_crash_undoes_the_post_and_leaves_the_puzzle_good(agent, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(actions.replies, "state", lambda game: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            agent.post(ACT, RESIGN)
    assert not Game.objects.get().is_over
    assert agent.post(ACT, RESIGN).json()["over"]


@pytest.mark.django_db(transaction=True)
def test_a_puzzle_works_once_under_concurrent_requests(agent):
    headers = answer_headers(agent.check)

    def race(_):
        try:
            return agent.post(ACT, RESIGN, headers).json().get("reason", "ran")
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(race, range(8))) == ["already_ran"] * 7 + ["ran"]


def test_spent_puzzles_are_forgotten_only_once_they_have_expired(agent, monkeypatch):
    headers = answer_headers(agent.check)
    agent.post(ACT, RESIGN)
    SpentPuzzle.objects.create(nonce="old", spent_at=timezone.now() - timedelta(hours=3))
    tasks.forget_spent_puzzles()
    assert SpentPuzzle.objects.get().nonce != "old"
    monkeypatch.setattr(puzzles, "LIFETIME", timedelta(seconds=-1))
    tasks.forget_spent_puzzles()
    assert reason(agent.post(ACT, RESIGN, headers)) == "expired"


def test_the_check_can_be_turned_off(agent, settings):
    settings.ARCADE_AGENT_CHECK = False
    assert agent.post(ACT, RESIGN, {}).json()["over"]


def test_signed_out_callers_are_told_how_to_sign_in(agent, client):
    for response in (client.post(ACT), client.get("/games/2048/api/state")):
        assert response.status_code == 401
        assert "/api/v1/agents" in response.json()["next_actions"][0]
        assert response.json()["agent_check"]["token"]


def test_an_oversized_body_is_refused(agent):
    for headers in ({}, None):
        assert agent.post(ACT, {"command": "l" * 2**20}, headers).status_code == 413
