"""Play anyone, as the people at both ends see it."""

import re

from playwright.sync_api import expect

from arcade.accounts.models import Player
from tests.conftest import PHONE, accessibility_problems
from tests.duels.pages import opened_duel, play, start
from tests.duels.players import Browser, join_server, person


def signed_in(new_page, site, name):
    page = new_page(**PHONE)
    session = Browser(person(name)).client.cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
    return page


def resign(page):
    page.get_by_role("button", name="Resign").click()
    page.get_by_role("button", name="Yes, resign").click()


def test_a_race_against_a_recording_and_then_a_challenge_as_both_see_them(site, new_page):
    ada, bo = signed_in(new_page, site, "Ada"), signed_in(new_page, site, "Bo")
    start(ada, site, "Play anyone")
    expect(ada.locator("#note")).to_contain_text("You are playing the engine")
    play(ada)
    expect(ada.locator("#feat-rating")).to_contain_text("Rating")
    expect(ada.locator("#result")).to_be_visible()
    assert accessibility_problems(ada) == []
    ada.locator("#result").get_by_role("link", name="Home").click()
    expect(ada.locator("#anyone")).to_contain_text(re.compile(r"Your rating is \d+\?"))
    expect(ada.locator("#new-results")).to_be_hidden()

    join_server("1", *Player.objects.all())
    start(bo, site, "Play anyone")
    expect(bo.locator("#opponent-tag")).to_have_text("recording")
    expect(bo.locator("#note")).to_contain_text("racing a recording, of")
    expect(ada.locator("#today")).to_contain_text("Waiting for Bo to finish")
    resign(bo)
    expect(bo.locator("#result-verdict")).to_contain_text("Ada's recording won on points")
    expect(ada.locator("#new-results")).to_contain_text("Your recording won on points")
    assert accessibility_problems(ada) == []
    ada.get_by_role("button", name="Dismiss").click()
    expect(ada.locator("#new-results")).to_be_hidden()

    bo.locator("#result").get_by_role("link", name="Ada").click()
    expect(bo.locator("#against-you")).to_contain_text("you have won 0 and lost 1")
    bo.get_by_role("button", name="Challenge to").click()
    opened_duel(bo)
    ada.get_by_role("button", name="Decline").click()
    expect(ada.locator("#today .challenge")).to_be_hidden()
    expect(bo.locator("#result-verdict")).to_have_text("Ada declined the challenge.")

    bo.get_by_role("button", name="Challenge again").click()
    ada.locator("#today .challenge").get_by_role("link", name="Open").click()
    ada.wait_for_url("**/duels/*")  # And so for its scripts.
    ada.get_by_role("button", name="Accept the challenge").click()
    expect(bo.locator("#opponent-tag")).to_have_text("here")
