"""What one agent may take: of a web process at any time, and of the database in a day."""

from concurrent.futures import ThreadPoolExecutor, as_completed

import pytest
from django.db import connection

from arcade.accounts.agents import pacing
from arcade.accounts.models import Player
from blocks import allowances
from blocks.models import Change, ChatLine, StatusUpdate
from duels.solo import actions as solo
from duels.solo.models import Game
from tests.agents.client import Agent
from tests.blocks.conftest import ada, bob, meadow  # noqa: F401

# ruff: noqa: F811

SOLO = "/games/2048/api"


@pytest.fixture(autouse=True)
def one_day(monkeypatch):
    monkeypatch.setattr("arcade.base.limits.time.time", lambda: 1_800_000_000)
    pacing.pace_of.cache_clear()


def leave(limit, left, player):
    limit.spend(player.pk, limit.count - left)


def test_work_past_the_burst_is_paid_for_by_waiting():
    pace = pacing.Pace()
    pace.charge(pacing.BURST_SECONDS, now=100)
    assert pace.wait(100) == pytest.approx(0)
    pace.charge(0.3, now=100)
    assert (pace.wait(100), pace.wait(103)) == (pytest.approx(0.3 / pacing.SHARE), 0)


def test_an_agent_waits_for_its_own_work_and_for_nobody_elses(ada, bob, monkeypatch):
    waits = []
    monkeypatch.setattr(pacing.time, "sleep", waits.append)
    monkeypatch.setattr(pacing.time, "monotonic", lambda: 100)
    monkeypatch.setattr(pacing, "BURST_SECONDS", 0)
    ada.do(*["find stone 50"] * 10)
    bob.do("inventory")
    ada.get("state")
    assert [wait > 0 for wait in waits] == [False, False, True]


def test_requests_past_those_in_flight_are_refused_and_the_rest_run(transactional_db):
    agent = Agent()

    def ask():
        try:
            return agent.get(f"{SOLO}/state").status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(pacing.MOST_IN_FLIGHT + 1) as pool:
        with pacing.pace_of(Player.objects.get().pk).running:
            asked = [pool.submit(ask) for _ in range(pacing.MOST_IN_FLIGHT + 1)]
            assert next(as_completed(asked, 60)).result() == 429
        assert [reply.result() for reply in asked].count(200) == pacing.MOST_IN_FLIGHT


def test_chat_past_the_days_fails_alone(ada):
    leave(allowances.CHAT, 1, ada.player)
    results = ada.send("say one", "say two", "mine 101 28 100")["results"]
    assert [result["ok"] for result in results] == [True, False, True]
    assert "1,000 in 24 hours" in results[1]["message"]
    assert ChatLine.objects.count() == 1


def test_blocks_and_gifts_past_the_days_change_nothing(ada, bob):
    leave(allowances.CHANGES, 2, ada.player)
    leave(allowances.GIFTS, 1, ada.player)
    assert ada.post("commands", command="clear 101 28 100 101 28 102").status_code == 429
    assert not Change.objects.exists()
    ada.do("clear 101 28 100 101 28 101", "give bob dirt")
    assert ada.post("commands", command="give bob dirt").status_code == 429
    assert ada.do("look", "inventory")["ok"]
    assert bob.builder.inventory == {"dirt": 1}


def test_only_the_latest_review_is_shown_and_a_new_one_replaces_them(ada, bob, client):
    bob.post("status", rating=5, review="Bob's")
    figures = {"stars": 5, "score": 0, "mined": 0, "placed": 0, "crafted": 0}
    StatusUpdate.objects.bulk_create(
        StatusUpdate(builder=ada.builder, text=text, **figures) for text in "ab"
    )
    shown = client.get("/games/blocks-world/live/scene").json()["reviews"]
    assert [review["text"] for review in shown] == ["b", "Bob's"]
    ada.post("status", rating=5, review="c")
    assert sorted(review.text.lower() for review in StatusUpdate.objects.all()) == ["bob's", "c"]


def test_solo_games_and_moves_in_a_day(db):
    agent, player = Agent(), Player.objects.get()
    leave(solo.GAMES_A_DAY, 1, player)
    leave(solo.MOVES_A_DAY, 1, player)
    assert [agent.post(f"{SOLO}/new").status_code for _ in range(2)] == [200, 429]
    assert agent.post(f"{SOLO}/act", {"commands": list("ldru")}).status_code == 429
    assert Game.objects.get().moves == 0
    assert agent.post(f"{SOLO}/act", {"command": "resign"}).json()["over"]
