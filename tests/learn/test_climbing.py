"""Peaks, guided climbs and the path, through the API."""

import json
from importlib import import_module
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.test import Client
from PIL import Image

from arcade.accounts.models import Player
from arcade.flows.signing_in import merge_guest
from arcade.operations import erasure
from duels.game.record import verifier
from duels.learn import path
from duels.learn.models import Ascent, PassedLesson
from duels.models import Duel
from duels.review import coaching
from duels.review.models import Card, Climb
from tests.duels.players import Browser, agent, body_of, on_known_tiles, person

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def known_tiles():
    with on_known_tiles():
        yield


@pytest.fixture
def ada():
    return Browser(person())


def summit(browser, goal, **terms):
    browser.start(goal=goal, level="easy", **terms)
    browser.climb()
    assert browser.finish()["you"]["status"] == "summit"
    return climbed(browser)


def fall(browser, goal, moves):
    browser.start(goal=goal, guide=True)
    browser.climb(moves)
    browser.post("resign")
    browser.finish()
    return climbed(browser)


def climbed(browser):
    return browser.client.get(f"{browser.path}/achievements").json()["climb"]


def stars_of(player):
    return dict(player.ascents.values_list("goal", "stars"))


def next_of(player):
    step = path.next_of(path.steps_of(player))
    return step and (step.peak.goal if isinstance(step, path.PeakStep) else step.lesson.name)


@pytest.mark.parametrize("goal", [1024, 2048, 4096, 8192])
def test_an_agent_races_to_any_peak_and_its_bundle_and_review_say_which(goal):
    bot = agent()
    duel = bot.start(format="summit", goal=goal)
    assert (duel["goal"], duel["you"]["cells"][12], duel["guide"]) == (goal, goal // 2, None)
    bot.climb()
    ended = bot.finish()
    assert f"{goal} in {ended['you']['round']}" in ended["verdict"]["text"]
    assert verifier.verify(bot.bundle(), ended["head"]).match.format.goal == goal
    coaching.coach_waiting()
    assert bot.client.get(f"{bot.path}/coach").json()["odds"]["curves"][0][-1] == 1
    assert bot.client.get(f"{bot.path}/replay").json()["summary"]["goal"] == goal
    lab = bot.client.get(f"{bot.path}/lab?round={ended['you']['round'] - 1}&seat=0").json()
    assert max(move["summit_chance"] for move in lab["candidates"]) == 1
    assert (climbed(bot), Ascent.objects.count()) == (None, 0)


@pytest.mark.once
def test_a_challenge_that_nobody_accepts_earns_what_its_own_board_did(ada):
    for moves, stars in (0, {}), (256, {1024: 3}):
        ada.start("friend", goal=1024)
        if moves:
            ada.climb(moves)
        ada.post("cancel")
        assert ada.finish()["verdict"]["kind"] == "withdrawn"
        assert stars_of(ada.player) == stars


def test_jev_and_a_friend_play_a_lower_peak_and_a_rematch_keeps_it(ada, jev):
    assert ada.start("jev", goal="1024")["goal"] == 1024
    assert ada.finish()["verified"]
    assert ada.post("rematch").json()["goal"] == 1024

    bo = Browser(person("Bo"))
    bo.join(ada.start("friend", goal=2048))
    ada.climb()
    bo.finish()
    assert (stars_of(ada.player)[2048] >= 2, stars_of(bo.player)) == (True, {2048: 0})


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"goal": 512}, "1024, 2048, 4096 or 8192"),
        ({"goal": 2048, "format": "classic"}, "summit format"),
        ({"goal": 2048, "moves": 2048}, "classic format"),
        ({"goal": 2048, "opponent": "anyone"}, "8192 alone"),
        ({"goal": 2048, "daily": "today"}, "its own goal"),
        ({"guide": True, "daily": "today"}, "no guide"),
        *[({"guide": True, "opponent": one}, "the engine") for one in ("jev", "friend", "anyone")],
    ],
)
def test_terms_that_do_not_go_together_are_refused_by_name(ada, terms, cause):
    response = ada.send("/api/v1/duels", **terms)
    assert (response.status_code, Duel.objects.count()) == (422, 0)
    assert cause in response.json()["message"]


def test_a_guided_climb_has_advice_and_no_clock_and_counts_for_a_star_alone(ada, pass_days):
    duel = ada.start(format="summit", guide=True)
    assert (duel["goal"], duel["you"]["clock"], duel["opponent"]["level"]) == (8192, None, "easy")
    assert "corner" in duel["guide"]["stops"]["up"]["reason"]
    ada.post("share", visibility="link")
    assert Client().get(ada.path).json()["guide"] is None

    ada.climb(5)
    pass_days(hours=5)
    assert "or it is a loss" not in ada.client.get("/").text
    ada.climb()
    ended = ada.finish()
    assert (ended["you"]["status"], ended["verified"], ended["guide"]) == ("summit", True, None)
    assert (ended["counts_on"], ended["rated"], ended["published"]) == (None, False, False)
    coaching.coach_waiting()
    assert (stars_of(ada.player), Climb.objects.count()) == ({8192: 1}, 0)
    assert ada.client.get("/players/me").context["records"] == []
    assert ada.post("rematch").json()["guided"]


def test_a_move_that_the_guide_would_stop_is_still_played_and_joins_the_deck(ada):
    assert "up" in ada.start(goal=8192, guide=True)["guide"]["stops"]
    assert ada.post("moves", round=0, direction="up").json()["you"]["round"] == 1
    ada.finish()
    coaching.coach_waiting()
    assert Card.objects.exists()
    assert "/deck" in ada.client.get("/learn").text


def test_stars_are_for_your_own_board_whoever_wins_and_are_never_lost(ada):
    assert summit(ada, 2048, guide=True)["stars"] == ["With the guide"]
    ada.start(goal=8192, level="master")
    ada.climb(level="harder")
    assert ada.finish()["outcome"] == "loss"
    assert climbed(ada)["stars"] == ["With the guide", "On your own", "Within 135 moves"]
    fall(ada, 8192, 3)
    assert stars_of(ada.player) == {2048: 1, 8192: 3}


def test_summits_from_before_the_upgrade_get_their_stars(ada):
    bo = Browser(person("Bo"))
    summit(ada, 8192)
    summit(bo, 8192, seed=34)
    earned = list(Ascent.objects.values("player", "goal", "stars", "furthest"))
    Ascent.objects.all().delete()
    import_module("duels.learn.migrations.0002_stars_for_earlier_summits").give_stars(apps, None)
    assert list(Ascent.objects.values("player", "goal", "stars", "furthest")) == earned != []


def test_a_chosen_seed_earns_nothing(ada):
    assert (summit(ada, 1024, seed=34), stars_of(ada.player)) == (None, {})


def test_a_fall_says_how_far_and_whether_that_is_your_best(ada):
    falls = [fall(ada, 2048, moves) for moves in (20, 10, 20, 40)]
    assert [each["is_furthest"] for each in falls] == [True, False, False, True]
    assert 0 < falls[1]["progress"] < falls[0]["progress"] < falls[3]["progress"] < 100
    assert f"Your best: {falls[3]['progress']}%" in ada.client.get("/learn").text


def test_a_first_2048_alone_has_a_picture(ada):
    assert summit(ada, 1024)["picture"] is None
    first, second = (summit(ada, 2048, guide=True)["picture"] for _ in range(2))
    assert (first, second) == (f"/learn/2048-in-{ada.duel['you']['round']}.png", None)
    assert Image.open(BytesIO(Client().get(first).content)).size == (1200, 630)
    for other in ("512-in-9", "2048-in-0", "2048-in-257"):
        assert Client().get(f"/learn/{other}.png").status_code == 404


def test_the_path_leads_on_and_sends_nobody_back(ada):
    assert next_of(None) == next_of(ada.player) == 1024
    summit(ada, 1024, guide=True)
    assert next_of(ada.player) == "corner"
    ada.client.post("/api/v1/learn/lessons/row")
    assert next_of(ada.player) == 2048
    ada.client.post("/api/v1/learn/lessons/order")
    assert next_of(ada.player) == "line"
    ada.client.post("/api/v1/learn/lessons/recover")
    assert next_of(ada.player) == 2048
    summit(ada, 8192)
    assert next_of(ada.player) is None
    assert ada.client.post("/api/v1/learn/lessons/nope").status_code == 404
    assert ada.client.get("/learn/nope").status_code == 404


def test_a_guests_path_is_kept_through_sign_in_downloaded_and_erased(ada):
    guest = Browser()
    summit(guest, 1024)
    summit(guest, 2048, guide=True)
    for browser in (guest, guest, ada):
        browser.client.post("/api/v1/learn/lessons/corner")
    guest.client.post("/api/v1/learn/lessons/row")
    fall(ada, 1024, 5)
    summit(ada, 2048)
    guest_player = Player.objects.get(kind="guest")
    best = {1024: stars_of(guest_player)[1024], 2048: stars_of(ada.player)[2048]}

    merge_guest(guest_player, ada.player)
    assert stars_of(ada.player) == best
    zipped = ZipFile(BytesIO(body_of(ada.client.get("/players/me/data"))))
    kept = json.loads(zipped.read("learn.json"))
    assert sorted(kept["lessons"]) == ["corner", "row"]
    assert [(peak["goal"], peak["furthest"]) for peak in kept["peaks"]] == [
        (1024, 100),
        (2048, 100),
    ]

    erasure.erase(ada.player, ada.player.account_id, by="a test")
    assert (Ascent.objects.count(), PassedLesson.objects.count()) == (0, 0)
