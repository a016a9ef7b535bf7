"""The real SDK, in a stand-in for Discord's frame and proxy, with third-party cookies blocked."""

import re
from io import StringIO

import httpx
import pytest
from django.core.management import call_command
from django.utils import timezone
from django.utils.translation import gettext, override
from playwright.sync_api import expect, sync_playwright

from arcade.flows import organising
from duels.game.rules.board import legal_moves
from duels.heats.models import Night, NightHeat
from duels.models import Duel
from duels.solo.models import Game
from tests import chromium
from tests.casual import pages as casual
from tests.conftest import PHONE
from tests.duels.pages import cells, press, wait_for_spawn
from tests.duels.players import person
from tests.languages.test_readers import said as in_language
from tests.site import ROOT, wait_for
from tests.standins.discord import ADA, BO, CHANNEL
from tests.standins.discord_frame import FrameStandIn


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    with FrameStandIn(tmp_path_factory.mktemp("frame")) as stand_in:
        yield stand_in


@pytest.fixture(scope="module")
def browser(proxy):
    with sync_playwright() as playwright:
        yield chromium.launch(playwright, *proxy.flags, is_whole=True)


@pytest.fixture
def site(start_site, discord, jev, proxy):
    site = start_site(**discord.env, **jev.env, DISCORD_ACTIVITY="on")
    proxy.upstream_port, proxy.seen = site.port, []
    return site


def framed(page, address):
    page.goto(address)
    return page.locator("iframe").element_handle().content_frame()


def click(frame, name, role="button"):
    frame.get_by_role(role, name=name, exact=True).click()


def reload(frame):
    """As a browser's own menu can."""
    with frame.expect_navigation():
        frame.evaluate("setTimeout(() => location.reload())")


def climb(frame, moves):
    expect(frame.locator("#moves-left")).to_have_text(
        re.compile("^0 of 256 moves|2,048 moves left")
    )
    for _ in range(moves):
        legal = legal_moves(before := cells(frame))
        press(frame.page, legal[-1])
        wait_for_spawn(frame, before)


def give_up(frame):
    click(frame, "Resign")
    click(frame, "Yes, resign")


def test_two_people_launch_play_a_night_and_see_the_podium(site, discord, proxy, new_page):
    ada = framed(new_page(), proxy.address(discord.launch(ADA)))
    bo = framed(new_page(**PHONE), proxy.address(discord.launch(BO)))
    click(ada, "Game night")
    click(bo, "Join the night")
    expect(ada.locator("#night-count")).to_have_text("2 players")
    Night.objects.update(heat_count=1)
    click(ada, "Start now")
    wait_for(lambda: NightHeat.objects.update(starts_at=timezone.now()), what="the heat")
    for frame, moves in ((bo, 1), (ada, 12)):
        climb(frame, moves)
        give_up(frame)
    for frame in (ada, bo):
        frame.locator("#result-night").click()
        expect(frame.locator("#podium li")).to_have_text(["Ada2 points1", "bo1 point2"])
    assert Night.objects.get().channel_id == CHANNEL

    assert bo.evaluate("document.cookie = 'a=1; Secure; SameSite=None', document.cookie") == ""
    lines = [line for head in proxy.seen for line in head]
    assert not [line for line in lines if line.startswith("Cookie:")]
    holders = {line.partition(":")[0].lower() for line in lines if "pass_" in line}
    assert holders == {"authorization", "sec-websocket-protocol"}
    assert not [line for line in lines if "/moves HTTP" in line], "the moves went by socket"
    commands = ada.page.evaluate("commands")
    assert [name for name, _ in commands] == ["AUTHORIZE", "AUTHENTICATE"]
    assert commands[0][1]["scope"] == ["identify"]
    call_command("dumpdata", stdout=(stored := StringIO()))
    assert commands[1][1]["access_token"] not in stored.getvalue() + site.log()


def test_the_sites_own_pages_play_there_and_nothing_else_is_framed(site, discord, proxy, new_page):
    page = new_page(**PHONE)
    ada = framed(page, proxy.address(discord.launch()))
    insets = "--discord-safe-area-inset-top: 48px; --discord-safe-area-inset-bottom: 24px"
    click(ada, "Play Jev")
    ada.evaluate("(insets) => document.documentElement.style.cssText = insets", insets)
    climb(ada, 2)
    header, board = (ada.locator(each).bounding_box() for each in ("header", "#you-board"))
    assert (header["y"], board["y"] + board["height"] <= 640 - 24) == (48, True)
    assert Duel.objects.get().channel_id == CHANNEL

    click(ada, "Tile Arcade", "link")
    click(ada, "Play anyone", "link")
    click(ada, "Play anyone")
    climb(ada, 3)  # One key is one move: the last page has stopped listening.
    assert sorted(duel.match.seats[0].board.round for duel in Duel.objects.all()) == [2, 3]
    click(ada, "Tile Arcade", "link")
    click(ada, "Open the daily", "link")
    click(ada, "Play today's daily")
    climb(ada, 3)
    give_up(ada)
    expect(ada.locator("#feat-rank")).to_contain_text("#1")
    click(ada, "See today's leaderboard", "link")
    expect(ada.locator("#board")).to_contain_text("Ada")

    click(ada, "Menu")
    click(ada, "Leaderboards", "link")
    expect(ada.get_by_role("link", name="Unnamed server")).to_have_attribute("aria-current", "page")
    click(ada, "Menu")
    ada.locator("#more summary").click()
    click(ada, "Your profile, in a browser", "link")
    page.wait_for_function("commands.length === 3")
    assert page.evaluate("commands[2]") == ["OPEN_EXTERNAL_LINK", {"url": f"{site.url}/players/me"}]

    click(ada, "Tile Arcade", "link")
    click(ada, "Choose", "link")
    ada.get_by_label("Engine", exact=True).check()
    click(ada, "Play the engine")
    climb(ada, 5)
    give_up(ada)
    click(ada, "Replay", "link")
    click(ada, "Coach", "link")
    expect(ada.locator("#coach-note")).not_to_contain_text("takes a few seconds")
    expect(ada.locator("#accuracy")).to_be_visible()
    ada.locator("#back").click()
    ada.wait_for_url(re.compile("round="))
    reload(ada)
    expect(ada.locator("#accuracy")).to_be_visible()

    refused = framed(page, proxy.address(discord.launch(instance_id="i-2", channel_id="5")))
    expect(refused.locator("#trouble")).to_contain_text("not approved yet")
    outsider = page.context.browser.new_page()  # Whose policy violations are the point.
    with outsider.expect_console_message(lambda said: "frame-ancestors" in said.text):
        outsider.goto(proxy.address(discord.launch(), path="/daily"))


def test_a_reload_comes_back_to_its_page_and_the_chat_keeps_its_keys(
    site, discord, proxy, new_page
):
    page = new_page()
    ada = framed(page, proxy.address(discord.launch()))
    click(ada, "Game night")
    expect(ada.locator("#night-count")).to_have_text("1 player")
    reload(ada)
    expect(ada.locator("#night-count")).to_have_text("1 player")
    ada.locator("#more summary").click()
    click(ada, "Privacy", "link")
    expect(ada.locator("#trouble")).to_contain_text(f"Open {site.url}/privacy in a browser")
    click(ada, "Close")

    page.locator("#chat").focus()
    night = Night.objects.get()
    organising.join(night.id, person("Bo"))
    organising.start(night.id, night.maker)
    wait_for(lambda: NightHeat.objects.update(starts_at=timezone.now()), what="the heat")
    expect(ada.locator("#moves-left")).to_have_text("0 of 256 moves")
    page.keyboard.type("and sad")
    organising.end(night.id, night.maker)
    expect(ada.locator("#result")).to_be_visible()
    page.keyboard.type(" too")
    expect(page.locator("#chat")).to_have_value("and sad too")

    ada.locator("#result-night").click()
    click(ada, "Hold another night", "link")
    wait_for(lambda: Night.objects.count() == 2, what="the second night")
    assert "OPEN_EXTERNAL_LINK" not in str(page.evaluate("commands"))


def test_what_cannot_go_on_says_why_and_never_leaves_the_frame(site, discord, proxy, new_page):
    page = new_page()
    for cause, words in (
        ("access_denied", "needs your Discord name"),
        ("Missing redirect_uri", "Missing redirect_uri"),
    ):
        frame = framed(page, proxy.address(discord.launch(), fails=cause))
        expect(frame.locator("#trouble")).to_contain_text(words)

    page.route("**/activity/page.js", lambda route: route.abort(), times=1)
    frame = framed(page, proxy.address(discord.launch()))
    expect(frame.get_by_role("status")).to_contain_text("Signing in")
    expect(frame.get_by_role("link")).to_have_count(0)

    page.clock.install()
    frame = framed(page, proxy.address(discord.launch()))
    expect(frame.locator("#gather")).to_be_visible()
    version = (ROOT / "static/built/version").read_text()
    updated = httpx.get(f"{site.url}/learn").text.replace(version, "0123456789ab")
    page.route("**/learn", lambda route: route.fulfill(body=updated, content_type="text/html"))
    click(frame, "Learn", "link")
    expect(frame.locator("#trouble")).to_contain_text("has been updated. Close the Activity")

    frame.evaluate("history.replaceState(null, '')")
    reload(frame)
    page.wait_for_function("handshakes === 2")
    page.clock.fast_forward(10_000)
    expect(frame.locator("#trouble")).to_contain_text("not answering. Close the Activity")


def test_the_ordinary_game_plays_inside_with_no_service_worker(site, discord, proxy, new_page):
    """This browser gives the frame no storage."""
    page, asked = new_page(service_workers="allow"), []
    page.add_init_script("ServiceWorkerContainer.prototype.register = (url) => fetch(url);")
    page.on("request", lambda request: asked.append(request.url))
    frame = framed(page, proxy.address(discord.launch(ADA)))
    start = casual.cells(frame)
    frame.locator("#game").focus()
    for direction in ("up", "right", "down", "left") * 2:
        press(frame.page, direction)
    before = casual.cells(frame)
    assert before != start
    click(frame, "Play 2048", "link")
    expect(frame.locator(".game-switch")).to_be_visible()
    casual.until(frame, lambda: casual.cells(frame) == before)
    casual.until(frame, lambda: [game.cells for game in Game.objects.all()] == [before])
    assert not [request for request in asked if "worker.js" in request]

    click(frame, "Counted")
    expect(frame.locator("#you-board .tile")).to_have_count(2)
    frame.locator("#game").focus()
    press(frame.page, legal_moves(start := cells(frame))[0])
    wait_for_spawn(frame, start)
    click(frame, "Casual", "link")
    casual.until(frame, lambda: casual.cells(frame) == before)


def test_it_speaks_the_players_language_in_discord_until_settings_says_otherwise(
    site, discord, proxy, new_page
):
    def expect_language(language):
        with override(language):
            expect(frame.locator("html")).to_have_attribute("lang", language)
            expect(frame.locator("#gather")).to_have_text(gettext("Game night"))
            expect(frame.locator("#site-menu")).to_have_attribute("aria-label", gettext("Site"))
            expect(frame.locator("#settings-title")).to_have_text(gettext("Settings"))
            expect(frame.locator("#trouble .primary")).to_have_text(gettext("Try again"))
            expect(frame.locator("[name=language]")).to_have_value(language)
            expect(frame.locator("#hint")).to_have_text(gettext("Hint"))

    page = new_page(locale="fr")
    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket.url))
    frame = framed(page, proxy.address(discord.launch(ADA | {"locale": "pt-BR"})))
    click(frame, in_language("pt-br", "Learn"))
    expect_language("pt-br")

    # A script translates a hint's words as it loads.
    for language, hint in (("es", "^Prueba"), ("en", "^Try"), ("zh-hans", "^试")):
        frame.locator("#more summary").click()
        frame.locator("#open-settings").click()
        frame.locator("[name=language]").select_option(language)
        expect_language(language)
        page.keyboard.press("Escape")
        frame.locator("#hint").click()
        expect(frame.locator("#spoken")).to_have_text(re.compile(hint))
        assert sockets[-1].endswith(f"language={language}")
    polls = [head for head in proxy.seen if "/activity/night" in head[0]]
    assert "x-language: zh-hans" in map(str.lower, polls[-1])
    assert page.evaluate("handshakes") == 1

    reload(frame)
    expect_language("zh-hans")
