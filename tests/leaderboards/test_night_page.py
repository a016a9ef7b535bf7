"""A game night, and the daily's result, as people meet them."""

import re
from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from arcade.flows import organising
from duels.game.rules.board import legal_moves
from duels.heats import planning
from duels.heats.models import Night, NightHeat
from duels.models import Duel
from tests.conftest import PHONE, accessibility_problems
from tests.duels.pages import cells, opened_duel, play, press, wait_for_spawn
from tests.duels.players import Browser, person, run_out_of_time
from tests.site import wait_for
from tests.standins.discord import ADA, BO


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def signed_in(new_page, site, player):
    page = new_page(**PHONE)
    key = Browser(player).client.session.session_key
    page.context.add_cookies([{"name": "sessionid", "value": key, "url": site.url}])
    return page


def skip_countdown(number):
    heat = NightHeat.objects.filter(number=number)
    wait_for(heat.exists, what=f"heat {number}")
    heat.update(starts_at=timezone.now())


def climb(page, moves):
    opened_duel(page)
    expect(page.locator("#heat-countdown")).to_be_hidden()
    for _ in range(moves):  # Never up, so that the board lasts.
        legal = legal_moves(before := cells(page))
        press(page, legal[-1])
        wait_for_spawn(page, before)


def give_up(page):
    button(page, "Resign").click()
    button(page, "Yes, resign").click()


def test_a_night_from_discord_with_a_latecomer_a_leaver_and_a_restart(
    start_site, discord, new_page
):
    site = start_site(**discord.env)
    asked = discord.command("2048-night", options={"heats": 2})
    discord.interact(site, discord.as_manager(posts=True))
    discord.interact(site, discord.command("2048-top", user=BO))
    discord.interact(site, asked)
    link = site.url + Night.objects.get().get_absolute_url()
    people = [person("Ada", ADA["id"]), person("Bo", BO["id"]), person("<b>Cy</b>")]
    ada, bo, cy = (signed_in(new_page, site, each) for each in people)
    screen = new_page()
    screen.goto(link)
    expect(screen.get_by_role("link", name="Sign in with Discord to join")).to_be_visible()
    screen.goto(f"{link}/screen")
    expect(screen.locator("#night-invite")).to_contain_text("Phones cannot reach this site")
    for page in (ada, bo):
        page.goto(link)
        button(page, "Join").click()
    expect(screen.locator("#night-count")).to_have_text("2 players")
    expect(button(bo, "Start now")).to_be_hidden()
    assert accessibility_problems(ada) == []
    button(ada, "Start now").click()
    expect(screen.locator("h1")).to_contain_text("Race 1 starts in")
    skip_countdown(1)

    climb(bo, 1)
    cy.goto(link)
    expect(cy.locator("#visitor")).to_contain_text("you will not count in its season")
    button(cy, "Join").click()
    expect(cy.locator("#night-detail")).to_contain_text("You are in the next race")
    climb(ada, 12)
    expect(ada.locator("#field-rows li")).to_have_text(["Bomove 1"])
    expect(ada.locator("#field-place")).to_have_text("You can still be 1st")
    give_up(ada)
    expect(ada.locator("#result-verdict")).to_contain_text("1st of 1 so far")
    first_heat = ada.url
    ada.locator("#result-night").click()
    expect(ada.locator("#night-horizon")).to_contain_text("After move 1.")
    expect(ada.locator("#night-boards .board")).to_have_count(2)
    ada.goto(first_heat)  # From which the next heat must open by itself too.
    bo.close()
    run_out_of_time(0)
    expect(screen.locator("h1")).to_contain_text("Race 2 starts in")
    skip_countdown(2)

    ada.wait_for_url(lambda url: "/duels/" in url and not url.startswith(first_heat))
    climb(ada, 8)
    climb(cy, 1)
    wait_for(lambda: Duel.objects.unfinished().filter(seq__gt=1).count() == 2)
    site.kill("web")
    site.start("web")
    ada.reload()
    expect(ada.locator("#moves-left")).to_have_text("8 of 256 moves")
    climb(ada, 4)
    for page in (ada, cy):
        give_up(page)
    heat = NightHeat.objects.filter(number=2)
    while not screen.locator("#podium").is_visible():  # Bo is not waited for beyond the doors.
        heat.update(doors_close_at=None)
        screen.wait_for_timeout(200)

    ada.goto(first_heat)
    expect(button(ada, "Rematch")).to_be_hidden()
    for page in (ada, cy):
        page.locator("#result-night").click()
    for page in (screen, ada, cy):
        expect(page.locator("h1")).to_have_text(re.compile("Ada.? wins the night"))
    expect(cy.locator("#podium li")).to_have_text(["Ada4 points1", "Bo<b>Cy</b>1 point2"])
    assert accessibility_problems(cy) == []
    wait_for(lambda: discord.messages, what="the post, which a sweep sends")
    wait_for(lambda: "podium" in discord.messages[0]["content"], what="the post's last edit")
    [post] = discord.messages
    assert post["content"].splitlines()[1::2] == [
        "🥇 \u2068Ada\u2069: 4 points",
        "🥈 A visitor: 1 point",
    ]
    cy.get_by_role("link", name="Race 1: +2").click()
    cy.wait_for_url("**/replay")


def test_guests_hold_a_night_with_no_discord_and_the_daily_is_shared_from_its_result(
    site, new_page
):
    maker, friend = new_page(**PHONE), new_page()
    maker.goto(f"{site.url}/nights")
    maker.get_by_label("Start").fill(f"{timezone.now() + timedelta(days=2):%Y-%m-%dT%H:%M}")
    button(maker, "Make the night").click()
    expect(maker.locator("h1")).to_contain_text("Starts")
    friend.goto(maker.get_by_label("Send this link").input_value())
    for page, name in ((maker, "Di"), (friend, " di")):
        page.get_by_label("Your name").fill(name)
        button(page, "Join").click()
        expect(page.locator("#night-count")).to_have_text("1 player")
    expect(friend.get_by_role("alert").filter(visible=True)).to_contain_text("has that name")
    friend.get_by_label("Your name").fill("Eve")
    button(friend, "Join").click()
    button(maker, "Remove Eve").click()
    button(maker, "Remove").click()
    expect(friend.locator("#night-detail")).to_contain_text("You have been removed")
    button(maker, "Let back in").click()
    button(friend, "Change your name").click()
    friend.get_by_label("Your name").fill("Eva")
    button(friend, "Change your name").click()
    expect(button(maker, "Remove Eva")).to_be_visible()
    button(friend, "Leave the night").click()
    expect(maker.locator("#night-count")).to_have_text("1 player")
    button(maker, "End the night").click()
    button(maker, "End it").click()
    expect(friend.locator("h1")).to_have_text("This night was not played")

    page = signed_in(new_page, site, person())
    page.goto(f"{site.url}/daily")
    button(page, "Play today's daily").click()
    opened_duel(page)
    play(page)
    expect(page.get_by_label("Your result")).to_have_value(
        re.compile(r"daily #1: the race to \d+\n.*\n[🟩🟨🟥]+💥")
    )
    button(page, "Copy your result").click()
    expect(button(page, "Copied")).to_be_visible()
    expect(page.locator("#result")).to_contain_text("1st of 1 so far")
    later = signed_in(new_page, site, person("Bo"))
    later.goto(f"{site.url}/daily")
    button(later, "Play today's daily").click()
    climb(later, 1)
    give_up(later)
    expect(page.locator("#result")).to_contain_text(re.compile(r"of 2 so far.*#\d\s*of 2", re.S))
    page.get_by_role("link", name="See today's leaderboard").click()
    expect(page.locator("#you")).to_contain_text("Ada")


WAKE_LOCK = """Object.defineProperty(navigator, "wakeLock", {value: {request: async () => {
  window.isAwake = true;
  return {release: () => (window.isAwake = false)};
}}})"""


def test_a_player_on_another_page_is_called_and_the_display_stays_on(site, new_page):
    ada, bo = person("Ada"), person("Bo")
    night = planning.make(ada, planning.Plan(timezone.now()))
    for each in (ada, bo):
        organising.join(night.id, each, is_here=False)
    lobby, elsewhere = (signed_in(new_page, site, each) for each in (ada, bo))
    lobby.add_init_script(WAKE_LOCK)
    lobby.goto(site.url + night.get_absolute_url())
    lobby.wait_for_function("() => window.isAwake")
    elsewhere.goto(f"{site.url}/learn")
    expect(elsewhere.locator("#call")).to_contain_text("Your game night is starting")
    assert not NightHeat.objects.exists()  # Another page is not the night's.
    elsewhere.get_by_role("link", name="Go", exact=True).click()
    expect(lobby.locator("h1")).to_contain_text("Race 1 starts in")
    elsewhere.goto(f"{site.url}/daily")
    expect(elsewhere.locator("#call")).to_contain_text("Race 1")
    climb(lobby, 1)
    assert lobby.evaluate("window.isAwake")
    elsewhere.get_by_role("link", name="Go", exact=True).click()
    climb(elsewhere, 1)


def test_the_shared_screen_fits_any_field_and_says_how_to_join(start_site, new_page):
    site = start_site(ARCADE_ORIGIN="http://tiles.example.org")
    screen = new_page(viewport={"width": 1920, "height": 1080})
    night = planning.make(person(), planning.Plan(title="W" * 60))
    for count, more in ((13, ""), (200, "and 186 more")):
        for number in range(night.members.count(), count):
            night.members.create(player=person(f"{'W' * 30} {number}"), points=number)
        screen.goto(f"{site.url}{night.get_absolute_url()}/screen")
        expect(screen.locator("#night-count")).to_have_text(f"{count} players")
        expect(screen.locator("#night-more").filter(visible=True)).to_have_text(
            [more] if more else []
        )
        assert screen.evaluate("document.documentElement.scrollHeight") == 1080
    expect(screen.locator("figcaption")).to_contain_text(f"tiles.example.org{night.short_path}")
