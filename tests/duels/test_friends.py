from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.test import Client

from arcade.accounts import sanctions
from arcade.flows import starting
from arcade.operations import erasure
from duels import tasks
from duels.actions.challenges import join
from duels.actions.starting import start_duel
from duels.game.record import verifier
from duels.game.record.manifest import Opponent
from duels.models import Duel, Seat, Visibility
from tests.agents.client import Agent
from tests.duels.players import Browser, person, run_out_of_time
from tests.site import wait_for

pytestmark = pytest.mark.django_db


@pytest.fixture
def friends():
    ada, bo = Browser(person("Ada")), Browser(person("Bo"))
    bo.join(ada.start("friend"))
    ada.look()
    return ada, bo


def link_of(challenge):
    return f"/duels/{challenge['id']}?invite={challenge['invite']}"


def test_opening_the_link_takes_nothing_and_the_first_to_accept_is_seated():
    ada, bo, cy = Browser(), Browser(), Browser()
    challenge = ada.start("friend")
    assert "Accept the challenge" in cy.client.get(link_of(challenge)).text
    assert ada.look()["status"] == "waiting"
    assert ada.join(challenge).status_code == 409
    assert bo.join(challenge | {"invite": "guess"}).status_code == 404

    assert (bo.join(challenge).json()["seat"], bo.duel["status"]) == (1, "active")
    assert bo.join(challenge).status_code == 200
    assert cy.join(challenge).json()["error"] == "seat_taken"
    assert "<h1>This duel has its two players" in cy.client.get(link_of(challenge)).text


@pytest.mark.django_db(transaction=True)
def test_two_who_accept_at_once_get_one_seat_and_one_clear_refusal():
    for _ in range(5):
        challenge, together = Browser().start("friend"), Barrier(2)

        def accept(browser, challenge=challenge, together=together):
            together.wait()
            response = browser.join(challenge)
            connection.close()
            return response.status_code, response.json().get("error")

        with ThreadPoolExecutor(2) as pool:
            answers = sorted(pool.map(accept, [Browser(), Browser()]))
        assert answers == [(200, None), (409, "seat_taken")]


def test_spectators_of_a_waiting_duel_do_not_get_its_invite():
    ada = Browser()
    invite = ada.start("friend")["invite"]
    ada.post("share")
    assert invite not in Client().get(ada.path).text
    assert invite not in Client().get(f"/duels/{ada.duel['id']}").text


def test_a_challenge_can_be_cancelled_and_expires():
    ada = Browser()
    cancelled = ada.start("friend")
    assert (ada.post("resign").json()["status"], ada.duel["outcome"]) == ("resigned", None)
    forgotten = ada.start("friend")
    run_out_of_time(seat=0)
    tasks.sweep()
    assert (ada.look()["status"], ada.duel["outcome"]) == ("expired", None)
    assert verifier.verify(ada.bundle()).ended
    for challenge in (cancelled, forgotten):
        assert Browser().join(challenge).json()["error"] == "cannot_join"


def test_each_sees_the_other_as_of_their_own_round(friends):
    ada, bo = friends
    ada.move(9)
    bo.move(4)
    assert (ada.look()["opponent"]["round"], bo.look()["opponent"]["round"]) == (4, 4)
    assert bo.duel["opponent"]["present"]


@pytest.mark.parametrize("how", ["resigned", "expired"])
def test_one_who_leaves_loses_and_the_other_plays_on_with_the_seed_hidden(friends, how):
    ada, bo = friends
    ada.move(40)
    if how == "resigned":
        ada.post("resign")
    else:
        run_out_of_time(seat=0)
        tasks.sweep()
    assert (ada.look()["outcome"], bo.look()["outcome"]) == ("loss", "win")
    assert (bo.move(3)["status"], bo.duel["opponent"]["round"]) == ("active", 3)
    assert ada.bundle()["seed"] is bo.bundle()["seed"] is None

    bo.post("resign")
    assert (bo.duel["status"], bo.duel["outcome"]) == (how, "win")
    assert verifier.verify(ada.bundle()).match.winner == 1


def test_a_finished_duel_is_never_ranked_and_shows_head_to_head(friends):
    ada, bo = friends
    ada.finish()
    assert ada.post("resign").status_code == 409
    duel = bo.finish()
    assert (duel["verified"], duel["ranked"], duel["published"]) == (True, False, False)
    profile = bo.player.get_absolute_url()
    [rivalry] = bo.client.get(profile).context["rivalries"]
    assert (rivalry["rival"], rivalry["draws"]) == (
        ada.player,
        1,
    )  # The same moves on the same seed.
    assert Client().get(profile).context["rivalries"] == []


def test_a_rematch_is_offered_by_one_and_accepted_by_the_other(friends):
    ada, bo = friends
    ada.post("resign")
    bo.post("resign")
    offer = bo.post("rematch").json()
    assert (offer["status"], ada.look()["rematch"]) == ("waiting", offer["id"])
    assert f"/duels/{offer['id']}" in ada.client.get("/").text
    assert Browser().join(offer).status_code == 403
    accepted = ada.post("rematch").json()
    assert (accepted["id"], accepted["status"], accepted["seat"]) == (offer["id"], "active", 1)


def test_an_agent_can_take_a_seat():
    ada, agent = Browser(), Browser()
    agent.client = Agent().client
    agent.join(ada.start("friend"))
    agent.move(2)
    assert ada.look()["opponent"]["source"] == "agent"


def test_a_link_lists_nothing_and_listing_takes_both_players(friends, client):
    ada, bo = friends

    def seen():
        pages = ("/", "/watch", ada.player.get_absolute_url(), bo.player.get_absolute_url())
        listings = {ada.duel["id"] in client.get(page).text for page in pages}
        return client.get(ada.path).status_code, listings

    assert seen() == (404, {False})
    ada.post("share")
    assert seen() == (200, {False})
    ada.post("share", visibility="listed")
    assert seen() == (200, {False})
    assert bo.look()["opponent"]["wants_listing"]
    bo.post("share", visibility=" Listed")
    assert seen() == (200, {True})
    ada.post("share", visibility="link")
    assert seen() == (200, {False})
    ada.post("share", visibility="private")
    ada.post("share", visibility="listed")
    assert seen() == (200, {False}), "closing it cleared Bo's consent"


def test_cancelling_never_loses_a_duel_that_was_just_accepted(friends):
    ada, _ = friends
    assert ada.post("cancel").json()["error"] == "already_accepted"
    assert ada.look()["outcome"] is None


def test_a_cancelled_challenge_is_no_duel_on_the_profile():
    ada = Browser()
    cancelled = ada.start("friend")["id"]
    assert ada.post("cancel").json()["status"] == "resigned"
    waiting = ada.start("friend")["id"]
    profile = ada.client.get("/players/me").text
    assert (cancelled in profile, waiting in profile) == (False, True)


def test_two_friends_meet_in_one_rematch_from_whichever_page_they_ask(friends):
    ada, bo = friends
    ada.post("resign")
    bo.post("resign")
    withdrawn = ada.post("rematch").json()["id"]
    assert bo.look()["rematch"] == withdrawn
    ada.post("cancel")
    assert bo.post("rematch", offer=withdrawn).json()["error"] == "cannot_join"
    assert bo.look()["rematch"] is None

    offer = bo.post("rematch").json()["id"]
    assert ada.look()["rematch"] == offer  # On the page of the challenge that she cancelled.
    assert (ada.post("rematch").json()["id"], ada.duel["status"]) == (offer, "active")


@pytest.mark.django_db(transaction=True)
def test_a_rematch_and_a_join_of_its_offer_at_once_do_not_deadlock(friends, monkeypatch):
    ada, bo = friends
    for side in friends:
        side.post("resign")
    offer = Duel.objects.get(pk=bo.post("rematch").json()["id"])
    lock, joining = sanctions.lock, []

    def join_in_another_tab():
        try:
            return join(offer.id, ada.player, "")
        finally:
            connection.close()

    def lock_and_let_the_other_tab_wait(player):
        lock(player)
        if player == ada.player and not joining:
            joining.append(pool.submit(join_in_another_tab))
            if connection.vendor == "postgresql":
                waiting = "SELECT 1 FROM pg_locks WHERE NOT granted"
                wait_for(lambda: connection.cursor().execute(waiting).fetchone())

    monkeypatch.setattr(sanctions, "lock", lock_and_let_the_other_tab_wait)
    # As if the offer had been made while Ada's rematch waited for her lock.
    monkeypatch.setattr(Duel, "open_rematch", lambda duel: offer if joining else None)
    with ThreadPoolExecutor() as pool:
        accepted = starting.rematch(ada.duel["id"], ada.player)
    assert accepted == joining[0].result() == offer
    assert accepted.status == "active"


def test_there_is_no_rematch_with_an_erased_challenger(friends):
    ada, bo = friends
    ada.post("resign")
    bo.post("resign")
    ada.join(bo.post("rematch").json())
    erasure.erase(bo.player, bo.player.discord_id, by="a test")
    ada.post("resign")
    assert ada.post("rematch").status_code == 409


def test_others_watch_a_named_challenge_from_its_link_if_it_is_open():
    ada, bo = person("Ada"), person("Bo")
    duel = start_duel(ada, Opponent.FRIEND, invited=bo, visibility=Visibility.LINK)
    link = f"/duels/{duel.id}?invite={duel.invite}"
    assert f'href="/duels/{duel.id}">Watch' in Client().get(link).text
    join(duel.id, bo, "")
    assert Client().get(link).context["snapshot"]["seat"] is None


def test_a_seats_result_is_written_at_its_end_and_a_decision_shows_only_within_sight(friends):
    ada, bo = friends
    ada.finish(verify=False)
    results = Seat.objects.order_by("number").values_list("ending", "score", "moves", "outcome")
    hers = ada.duel["you"]
    assert list(results) == [("blocked", hers["score"], hers["round"], ""), ("", None, None, "")]

    duel = Duel.objects.get()
    duel.state["seats"][1]["score"] = hers["score"] + 4
    duel.save()
    assert (ada.look()["decided"], bo.look()["decided"]) == (True, False)
    bo.post("resign")
    assert [result[::3] for result in results.all()] == [("blocked", "win"), ("resigned", "loss")]
