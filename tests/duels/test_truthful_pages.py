"""A page acts on what it showed, and says what happened."""

import re
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connection
from playwright.sync_api import expect

from duels.actions.challenges import join
from duels.actions.sharing import share
from duels.game.rules.board import legal_moves
from duels.models import Duel, Visibility, today
from tests.conftest import PHONE, accessibility_problems
from tests.duels.pages import cells, opened_duel, play, press, start, stored_board
from tests.duels.players import Browser, join_server, on_known_tiles, person
from tests.site import wait_for


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_signing_in_and_out_shows_each_viewer_only_their_own(start_site, discord, page):
    site = start_site(**discord.env)
    duel = start(page, site)
    page.get_by_role("link", name="Your games").click()
    page.get_by_role("link", name="Sign in with Discord").click()
    expect(page.locator("h1")).to_contain_text("Ada")
    expect(page.locator(f"a[href='/duels/{duel.id}']")).to_be_visible()

    yesterday = today() - timedelta(days=1)
    page.goto(f"{site.url}/daily/{yesterday}")
    button(page, "Play this day").click()
    expect(page.locator("#standing")).to_have_text("Daily, for fun")
    button(page, "Resign").click()
    button(page, "Yes, resign").click()
    with page.expect_navigation():
        button(page, "Play this day again").click()
    assert opened_duel(page).day == yesterday

    page.goto(f"{site.url}/daily")
    expect(button(page, "Play today's daily")).to_have_attribute("value", "today")
    page.evaluate("document.body.dataset.drawnFor = 'yesterday'")
    with page.expect_navigation():
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    page.get_by_role("link", name="Ada").click()
    button(page, "Sign out").click()
    expect(page.get_by_role("link", name="Sign in with Discord")).to_be_visible()
    page.evaluate("history.back()")
    expect(page.locator("body")).to_contain_text("Only listed duels show here")
    expect(page.locator("body")).not_to_contain_text("Your account")


def test_offline_nothing_looks_done_that_is_not(site, new_page):
    page = new_page(**PHONE)
    page.route_web_socket("**/ws/**", lambda socket: socket.close())
    duel = start(page, site)
    button(page, "Share").click()
    expect(button(page, "Copy link")).to_be_hidden()
    page.get_by_role("radio", name="Anyone with the link").check()
    expect(button(page, "Copy link")).to_be_visible()
    assert accessibility_problems(page) == []

    page.context.set_offline(True)
    page.get_by_role("radio", name="Private").click()
    expect(page.locator("#share-state")).to_contain_text("Not changed")
    expect(page.get_by_role("radio", name="Anyone with the link")).to_be_checked()
    button(page, "Done").click()
    expect(page.locator("#note")).to_contain_text("Your moves are saved")
    press(page, legal_moves(cells(page))[0])
    expect(page.locator("#note")).to_contain_text("not saved yet")
    button(page, "Resign").click()
    button(page, "Yes, resign").click()
    expect(page.locator("#note")).to_contain_text("you have not resigned")

    # Signed out meanwhile, and the duel closed: the waiting move is taken back, not sent for ever.
    share(duel.id, duel.player_in(0), Visibility.PRIVATE)
    page.context.clear_cookies(name="sessionid")
    page.context.set_offline(False)
    expect(page.locator("#note")).to_contain_text("private now")
    expect(button(page, "Resign")).to_be_hidden()
    assert cells(page) == stored_board(duel).cells
    assert page.evaluate("sessionStorage.length") == 0


@pytest.mark.skipif(connection.vendor != "sqlite", reason="It takes its backup in memory.")
def test_pages_that_were_open_across_a_restore_go_back_and_play_on(site, new_page):
    player, spectator = new_page(**PHONE), new_page()
    duel = start(player, site)
    share(duel.id, duel.player_in(0), Visibility.LINK)
    play(player, 2)
    with closing(sqlite3.connect(":memory:")) as backup:
        connection.connection.backup(backup)
        saved = cells(player)
        play(player, 3)
        spectator.goto(player.url)
        site.kill("web")
        backup.backup(connection.connection)
    site.start("web")
    expect(player.locator("#note")).to_contain_text("went back to a backup")
    expect(spectator.locator("#moves-left")).to_have_text("2,046 moves left")
    assert cells(player) == saved
    play(player, 1)
    expect(player.locator("#note")).not_to_contain_text("backup")
    assert cells(player) == stored_board(duel).cells


def test_a_spectator_who_was_shut_out_is_let_back_in(site, new_page):
    player, spectator = new_page(), new_page()
    duel = start(player, site)
    share(duel.id, duel.player_in(0), Visibility.LINK)
    spectator.goto(player.url)
    share(duel.id, duel.player_in(0), Visibility.PRIVATE)
    expect(spectator.locator("#note")).to_contain_text("private now")
    play(player, 2)
    share(duel.id, duel.player_in(0), Visibility.LINK)
    expect(spectator.locator("#moves-left")).to_have_text("2,046 moves left")
    expect(spectator.locator("#note")).to_contain_text("You are watching")


def test_a_challenge_is_cancelled_only_while_it_waits(site, page):
    page.route_web_socket("**/ws/**", lambda socket: None)  # Open, and never a word.
    assert start(page, site, "Challenge a friend", "Short").is_sprint
    button(page, "Cancel challenge").click()
    expect(page.locator("#result-title")).to_have_text("Challenge cancelled")
    expect(page.locator("#result")).not_to_contain_text(
        re.compile("Coach|Replay|0"), use_inner_text=True
    )

    page.clock.install()
    with page.expect_navigation():
        button(page, "Challenge again").click()
    duel = opened_duel(page)
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
    join(duel.id, person("Bo"), duel.invite)
    button(page, "Cancel challenge").click()
    expect(page.locator("#note")).to_contain_text("just been accepted")
    assert Duel.objects.get(pk=duel.pk).match.winner is None


def test_a_slow_jev_offers_the_switch_and_an_idle_player_is_told_the_deadline(
    start_site, jev, page
):
    jev.mode = "hang"
    page.clock.install()
    duel = start(page, start_site(**jev.env, JEV_TIMEOUT_MS=120_000), "Play Jev")
    play(page, 1)
    page.clock.run_for(6500)
    expect(page.locator("#note")).to_contain_text("Jev is slow")
    button(page, "Switch to the engine").click()
    button(page, "Yes, switch").click()
    wait_for(lambda: stored_board(duel, 1).round > 1, what="the engine to get ahead")
    page.clock.fast_forward(61_000)
    expect(page.locator("#note")).to_contain_text("This duel is kept until")

    button(page, "Resign").click()
    button(page, "Yes, resign").click()
    expect(page.locator("#moves-left")).to_have_text("Over after 1 move")


def open_as(player, page, site, path):
    key = player.client.session.session_key
    page.context.add_cookies([{"name": "sessionid", "value": key, "url": site.url}])
    page.goto(site.url + path)


def test_a_page_that_is_left_open_takes_back_what_no_longer_holds(start_site, jev, page):
    site, ada = start_site(**jev.env), Browser(person("Ada"))
    join_server("1", ada.player)
    page.clock.install()
    open_as(ada, page, site, "/play#jev")
    form = page.locator("#start-jev")
    page.clock.fast_forward("14:00")
    expect(form.get_by_text("Counts on the high scores of #games")).to_be_visible()
    page.clock.fast_forward("01:00")
    expect(form.get_by_text("It now counts only on the World's")).to_be_visible()
    expect(form.get_by_text("Counts on the high scores of #games")).to_be_hidden()

    ada.start(level="easy", moves=256)
    wait_for(lambda: ada.finish(verify=False)["verified"], what="its verification")
    page.goto(f"{site.url}/duels/{ada.duel['id']}")
    expect(page.locator("#feat-rank")).to_have_text("#1of 1")
    expect(page.locator("#result")).to_be_visible()
    page.keyboard.press("Escape")
    page.locator("#open-share").click()
    page.get_by_role("radio", name="Private").check()
    page.keyboard.press("Escape")
    page.locator("#show-result").click()
    expect(page.locator("#result")).to_be_visible()
    expect(page.locator("#feat-rank")).to_be_hidden()


def test_taking_the_win_says_what_it_costs_and_the_cap_is_in_view(site, new_page):
    page, ada = new_page(**PHONE), Browser(person("Ada"))
    with on_known_tiles():
        ada.start("anyone")
    ada.climb(100)
    open_as(ada, page, site, f"/duels/{ada.duel['id']}")
    expect(page.locator("#moves-left")).to_have_text("100 of 256 moves")
    expect(button(page, "Take the win")).not_to_have_class(re.compile("primary"))
    button(page, "Take the win").tap()
    expect(page.locator("#stop-dialog")).to_contain_text("earns no stars. It leaves no recording")
    assert accessibility_problems(page) == []
    button(page, "Yes, take the win").tap()
    expect(page.locator("#result-title")).to_have_text("You win!")

    ada.start("friend")
    ada.post("share")
    (spectator := new_page()).goto(f"{site.url}/duels/{ada.duel['id']}")
    expect(spectator.locator("#lead")).to_have_text("Not accepted yet")


@pytest.mark.parametrize("is_too_old", [False, True])
def test_a_browser_without_storage_plays_and_one_too_old_is_told(site, page, is_too_old):
    page.add_init_script("""
        Object.defineProperty(window, "localStorage", { value: null });
        Object.defineProperty(window, "sessionStorage", { get() { throw new Error("Denied") } });
        delete AbortSignal.timeout;
    """)
    if is_too_old:
        page.add_init_script("delete HTMLElement.prototype.popover")
    duel = start(page, site, "Play the engine", "Easy")
    play(page, 2)
    assert stored_board(duel).round == 2
    expect(page.get_by_text("This browser is too old")).to_be_visible(visible=is_too_old)
