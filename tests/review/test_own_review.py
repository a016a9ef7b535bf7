"""A player whose board is done may review it, whoever else is still playing."""

import json

import pytest
from django.test import Client

from duels.models import Duel
from duels.models.duels import MOST_UNVERIFIED
from duels.names import with_reasons_in_words
from duels.review import coaching, tasks
from duels.review.models import Card, Climb, Study
from duels.tasks import verify_duel
from tests.duels.players import Browser, agent, person, run_down_clock
from tests.review.test_duels import get

pytestmark = pytest.mark.django_db

SEED = bytes(range(32))


@pytest.fixture(autouse=True)
def known_seed(monkeypatch):
    monkeypatch.setattr("duels.seeds.new_seed", lambda: SEED)


def review(browser):
    get(browser, "coach")
    tasks.coach_waiting()
    return get(browser, "coach")


def friends(format_="summit"):
    host, guest = Browser(person("Ada")), Browser(person("Bo"))
    guest.join(host.start("friend", format=format_))
    host.look()
    return host, guest


def end_board(browser, ending="falls"):
    if ending == "falls":
        browser.finish(verify=False)
        return
    browser.climb(25, "easy")
    if ending == "runs out of time":
        run_down_clock(browser.duel["id"])
    browser.post("resign")


@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("ending", ["falls", "resigns", "runs out of time"])
def test_it_is_the_same_bytes_whatever_the_rival_has_played(ending, seat):
    replies = set()
    for moves, level in ((0, None), (3, "easy"), (90, "master")):
        both = friends()
        own, rival = both[seat], both[1 - seat]
        end_board(own, ending)
        if moves:
            rival.climb(moves, level)
        assert not Duel.objects.get(pk=own.duel["id"]).is_over
        replies.add(review(own).content)
    [reply] = replies
    told = json.loads(reply)
    assert told["seats"][seat]["choices"] > 0
    assert len(told["odds"]["curves"][seat]) == own.look()["you"]["round"] + 1
    assert (told["seats"][1 - seat], told["odds"]["curves"][1 - seat]) == (None, [])
    assert SEED.hex().encode() not in reply


def test_whoever_is_still_playing_or_only_watching_gets_nothing():
    done, playing = friends()
    done.post("share", visibility="link")
    playing.climb(2)

    def answers():
        asked = (get(viewer, "coach", done.duel) for viewer in (playing, Browser()))
        return [(reply.status_code, reply.content) for reply in asked]

    before = answers()
    end_board(done)
    assert review(done).json()["ready"]
    assert answers() == before
    assert {status for status, _ in before} == {409}


@pytest.mark.parametrize("format_", ["summit", "classic"])
def test_the_whole_review_agrees_with_the_early_one_and_deals_the_cards_once(format_):
    first, second = friends(format_)
    end_board(first)
    early = review(first).json()["seats"][0]
    assert not Card.objects.exists()

    end_board(second, "resigns")
    verify_duel(first.duel["id"])
    whole = review(first).json()["seats"]
    assert whole[0] == early
    assert whole[1]["choices"] > 0
    cards = first.player.cards.order_by("pk")
    assert [with_reasons_in_words(card.mistake) for card in cards] == early["mistakes"][:3] != []


def test_a_duel_that_ends_while_one_board_is_reviewed_is_still_reviewed_whole(monkeypatch):
    first, second = friends()
    end_board(first)
    get(first, "coach")
    run = coaching.COACHING.run

    def end_meanwhile(*arguments):
        monkeypatch.setattr(coaching.COACHING, "run", run)
        second.finish()
        return run(*arguments)

    monkeypatch.setattr(coaching.COACHING, "run", end_meanwhile)
    tasks.coach_waiting()
    assert all(get(first, "coach").json()["seats"])


def test_a_review_before_verification_is_not_repeated_after_it():
    ada = Browser(person())
    ada.start(format="summit")
    end_board(ada)
    assert review(ada).json()["ready"]
    verify_duel(ada.duel["id"])
    assert not coaching.coach_next()
    assert (Card.objects.count(), Climb.objects.count()) == (3, 1)


def test_an_agent_need_not_wait_for_the_engine_to_finish():
    bot = agent()
    bot.start(format="summit", level="master")
    bot.move(256)
    assert bot.duel["status"] == "active"
    assert review(bot).json()["seats"][0]["mistakes"]


def test_a_daily_is_reviewed_at_once_and_for_its_player_alone():
    ada, bo = Browser(person("Ada")), Browser(person("Bo"))
    for player in (ada, bo):
        player.start(daily="today", format="summit")
    assert get(ada, "coach").status_code == 409
    ada.finish()
    reply = review(ada)
    own, *others = reply.json()["odds"]["curves"]
    assert (own[-1], any(others)) == (0, False)
    assert SEED.hex() not in reply.text
    assert get(ada, "replay").status_code == 403

    bo.climb()
    assert review(bo).json()["odds"]["curves"][0][-1] == 1
    assert get(ada, "coach").content == reply.content

    position = json.dumps(reply.json()["seats"][0]["mistakes"][0]["cells"])
    assert position in ada.client.get("/deck").text
    for stranger in (bo.client, Client()):
        assert stranger.get(f"{ada.path}/coach").status_code == 404
        assert position not in stranger.get("/deck").text
        assert "Your trend" not in stranger.get(ada.player.get_absolute_url()).text


def lose_quickly(browser):
    browser.start(level="master")
    verify_duel(browser.post("resign").json()["id"])
    return browser.duel


def order_of_reviews():
    order = []
    while coaching.coach_next():
        done = Study.objects.exclude(opinion=None).exclude(duel__in=order).get()
        order.append(str(done.duel_id))
    return order


def test_those_who_wait_go_first_in_turn_and_each_holds_one_place():
    ada, bo, hasty = Browser(), Browser(), Browser()
    early = lose_quickly(hasty)
    get(hasty, "coach")
    adas, bos = lose_quickly(ada), lose_quickly(bo)
    for waiting in (ada, bo, ada):
        get(waiting, "coach")
    later = [lose_quickly(hasty) for _ in range(3)]
    for duel in reversed(later):
        get(hasty, "coach", duel)
    expected = [adas, bos, later[0], later[2], later[1], early]
    assert order_of_reviews() == [duel["id"] for duel in expected]


def test_a_crowd_is_verified_before_any_of_it_is_reviewed():
    crowd = [Browser() for _ in range(MOST_UNVERIFIED + 1)]
    for player in crowd:
        player.start()
        player.post("resign")
    assert not any(review(player).json()["ready"] for player in crowd)
    for player in crowd:
        verify_duel(player.duel["id"])
    tasks.coach_waiting()
    assert all(get(player, "coach").json()["ready"] for player in crowd)
