"""What a player chooses under Share is what is true at the end."""

import pytest
from django.test import Client
from playwright.sync_api import expect

from duels.models import Duel
from tests.conftest import PHONE, accessibility_problems
from tests.duels.pages import opened_duel
from tests.duels.players import Browser, person

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada():
    browser = Browser(person("Ada"))
    browser.start(level="easy", moves=256)
    return browser


def places(browser):
    """Where someone who is signed out finds the duel."""
    pages = {
        "home": "/",
        "watch": "/watch",
        "profile": browser.player.get_absolute_url(),
        "board": "/leaderboards?ladder=practice&level=easy&moves=256",
        "link": browser.path,
    }
    return {name for name, path in pages.items() if browser.duel["id"] in Client().get(path).text}


EVERYWHERE = {"home", "watch", "profile", "board", "link"}
CHOICES = [("private", set()), ("link", {"link"}), ("listed", EVERYWHERE)]


def test_practice_left_alone_is_private_until_its_result_lists_it(ada):
    assert (ada.duel["will_be_listed"], places(ada)) == (True, set())
    assert (ada.finish()["will_be_listed"], places(ada)) == (False, EVERYWHERE)


@pytest.mark.parametrize(("choice", "found"), CHOICES)
def test_a_choice_made_in_mid_duel_holds_at_the_end(ada, choice, found):
    ada.post("share", visibility="private")
    promised = ada.post("share", visibility=choice).json()
    ended = ada.finish()
    assert (ended["visibility"], places(ada)) == (choice, found)
    assert promised["will_be_listed"] == bool(promised["counts_on"]) == ended["on_board"]


@pytest.mark.parametrize(("choice", "found"), CHOICES)
def test_a_choice_made_afterwards_holds_whatever_the_profile_then_says(ada, choice, found):
    ada.finish()
    ada.post("share", visibility="private")
    ada.post("share", visibility=choice)
    assert places(ada) == found
    for form in ({}, {"lists_practice": "on"}):
        ada.client.post("/players/me/practice", form)
    assert places(ada) == found


def test_nothing_is_promised_to_a_duel_that_cannot_reach_the_board(ada):
    assert not ada.post("resign").json()["will_be_listed"]
    ada.start(level="easy", moves=256)
    ada.post("share", visibility="private")
    ada.finish()
    assert ada.post("share", visibility="listed").json()["counts_on"] is None
    assert places(ada) == {"home", "watch", "profile", "link"}


def test_a_private_daily_has_its_place_and_no_replay(pass_days):
    shy, bold = Browser(person("Shy")), Browser(person("Bold"))
    for player in (shy, bold):
        assert player.start(daily="today")["will_be_listed"]
    assert not shy.post("share", visibility="private").json()["will_be_listed"]
    for player in (shy, bold):
        player.finish()
    pass_days(1)
    board = Client().get(f"/daily/{shy.duel['daily']}").text
    assert ("Shy" in board, shy.duel["id"] in board, bold.duel["id"] in board) == (
        True,
        False,
        True,
    )
    assert [Client().get(player.path).status_code for player in (shy, bold)] == [404, 200]


@pytest.mark.django_db(transaction=True)
def test_the_dialog_says_what_will_be_true_and_gives_a_link_that_works(site, new_page, ada):
    page, friend = new_page(**PHONE), new_page()
    cookie = {"name": "sessionid", "value": ada.client.cookies["sessionid"].value, "url": site.url}
    page.context.add_cookies([cookie])

    def open_dialog():
        page.goto(f"{site.url}/duels/{ada.duel['id']}")
        opened_duel(page)
        page.get_by_role("button", name="Share").click()

    open_dialog()
    state = page.locator("#share-state")
    expect(page.get_by_role("radio", name="Listed Also")).to_be_checked()
    expect(state).to_contain_text("private while you play. Played to the end, it is listed")
    assert accessibility_problems(page) == []
    page.get_by_role("button", name="List it now").click()
    expect(page.get_by_role("button", name="Copy link")).to_be_visible()
    page.get_by_role("radio", name="Private").check()
    expect(state).to_have_text("It is private. It counts on no leaderboard.")
    assert Duel.objects.get().listing_declined

    ada.start("friend")
    open_dialog()
    link = page.locator("#link")
    friend.goto(link.input_value())
    friend.get_by_role("button", name="Accept the challenge").click()
    expect(state).to_contain_text("It is private")
    page.get_by_role("radio", name="Anyone with the link").check()
    expect(link).to_have_value(f"{site.url}/duels/{ada.duel['id']}")


def test_a_field_that_is_not_known_opens_nothing(ada):
    refused = ada.post("share", shared=False)
    assert (refused.status_code, "shared" in refused.json()["message"]) == (422, True)
    assert places(ada) == set()
