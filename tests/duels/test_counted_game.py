"""The counted game: ordinary 2048, as a duel of one seat."""

import pytest

from duels import tasks
from duels.actions.starting import MOST_UNFINISHED
from duels.game.record import stored, verifier
from duels.game.rules.formats import MOST_MOVES
from duels.models import Duel, Event, Seat
from duels.review import coaching
from duels.review.models import Timing
from duels.storage import journal
from tests.duels.players import Browser, agent, person

pytestmark = pytest.mark.django_db


def test_it_is_played_alone_to_its_end_and_verified():
    ada = Browser(person())
    shown = ada.start_counted()
    assert (shown["format"], shown["opponent"], shown["deadline"]) == ("endless", None, None)
    assert (shown["counts_on"], shown["will_be_listed"], shown["public"]) == (
        "endless",
        True,
        False,
    )

    ended = ada.finish()
    assert (ended["status"], ended["outcome"], ended["verified"]) == ("finished", None, True)
    assert verifier.verify(ada.bundle()).match.seats[0].board.score == ended["you"]["score"]
    assert coaching.coach_next()
    assert ada.client.get(f"{ada.path}/coach").json()["ready"]


@pytest.mark.once
def test_guests_and_agents_play_for_no_place():
    for player in (Browser(), agent()):
        shown = player.start_counted()
        assert (shown["counts_on"], shown["will_be_listed"]) == (None, False)


@pytest.mark.once
def test_it_takes_no_terms():
    terms = {"opponent": "engine", "level": "easy", "moves": 256, "goal": 2048, "guide": True}
    for name, value in (terms | {"seed": 0, "daily": "today", "challenge": "bot"}).items():
        refused = Browser().send("/api/v1/duels", format="endless", **{name: value})
        assert refused.status_code == 422
        assert f"leave out `{name}`" in refused.json()["message"]


def test_a_player_has_one_at_a_time_beside_their_duels():
    ada = Browser(person())
    first = ada.start_counted()
    for _ in range(MOST_UNFINISHED):
        ada.start()
    assert ada.start_counted()["id"] == first["id"]
    assert ada.post("rematch").status_code == 409

    ada.post("resign")
    assert ada.post("rematch").json()["id"] != first["id"]
    assert (ada.duel["format"], ada.duel["status"]) == ("endless", "active")


def test_ending_it_keeps_the_score_and_is_no_loss():
    ada = Browser(person())
    ada.start_counted()
    score = ada.move(12)["you"]["score"]
    ada.post("resign")
    tasks.verify_duel(ada.duel["id"])
    shown = ada.look()
    assert (shown["status"], shown["outcome"], shown["verified"]) == ("resigned", None, True)
    assert shown["verdict"]["text"].startswith(f"You made {score} points in 12 moves.")
    assert Seat.objects.values_list("score", "outcome").get() == (score, "")


@pytest.mark.once
def test_its_pace_is_checked_and_its_opening_is_not():
    ada = Browser(person())
    ada.is_hasty = True
    ada.start_counted()
    ada.finish(verify=False)
    signs = stored.findings(journal.whole(Duel.objects.get())).signs
    assert (signs.is_too_fast, signs.opening) == (True, None)


def test_its_last_move_is_stored_and_ends_it_with_its_score():
    ada = Browser(person())
    ada.start_counted()
    duel = Duel.objects.get()
    duel.state["seats"][0] |= {"round": MOST_MOVES - 1, "cells": [65536] * 2 + [0] * 14}
    duel.save()

    shown = ada.post("moves", round=MOST_MOVES - 1, direction="left").json()
    assert (shown["status"], shown["you"]["status"]) == ("finished", "move_cap")
    assert Seat.objects.values_list("moves", "score", "top_tile").get() == (
        MOST_MOVES,
        131072,
        131072,
    )
    assert Event.objects.filter(round=MOST_MOVES - 1).exists()
    [last] = ada.client.get(f"{ada.path}/moves?after={MOST_MOVES - 1}").json()
    assert last["score"] == 131072
    sample = {"round": MOST_MOVES - 1, "think_ms": 1, "reply_ms": 1}
    ada.client.post(f"{ada.path}/telemetry", {"samples": [sample]}, "application/json")
    assert Timing.objects.get().round == MOST_MOVES - 1
