"""Every link and button that a page shows leads somewhere, and to nothing private."""

import re

import pytest
from playwright.sync_api import expect

from arcade.accounts.models import HiddenPlayer, Player
from arcade.discord import launches
from arcade.discord.models import Channel, Server
from duels.heats import planning
from duels.learn.models import Ascent
from duels.models import Duel
from duels.review import coaching
from tests.conftest import PHONE
from tests.crawling import Crawl
from tests.duels.pages import opened_duel, play
from tests.duels.players import Browser, person
from tests.leaderboards.rated import record
from tests.leaderboards.servers import MOD, PAGE
from tests.standins.discord import CHANNEL, GUILD

NEWCOMER = {"id": "1234567890123456799", "username": "Newcomer"}


def ended_duel(browser, opponent="engine", **terms):
    browser.start(opponent, **terms)
    return browser.finish()["id"]


@pytest.fixture
def secrets(community, settings):
    """A server with a past, and strangers' things that none of its people may be shown."""
    settings.ARCADE_RATE_LIMITS = False
    community.discord.user = NEWCOMER
    ada, bo, cy = community.ada, community.bo, community.cy
    community.enlist()
    community.play_daily(ada, bo)
    community.next_day()
    community.play_daily(cy, ada)
    evening = community.night(ada, bo)
    evening.begin()
    evening.play_heat(6, 3)
    ended_duel(ada, level="easy", moves=256)
    ada.send(f"/api/v1/players/{cy.player.pk}/challenge")
    cy.send(f"/api/v1/players/{ada.player.pk}/challenge")
    cy.post("resign")
    bo.send(f"/api/v1/players/{ada.player.pk}/challenge")
    community.type("2048-night", when="in 2 hours")

    stranger, troll = Browser(person("SecretStranger")), Browser(person("SecretTroll"))
    elsewhere = Server.objects.create(id="7", name="SecretServer")
    launches.grant(stranger.player, Channel.objects.create(id="8", server=elsewhere, approved=True))
    found = ["SecretStranger", "SecretTroll", "SecretServer", record(stranger, "easy")["id"]]
    ended_duel(ada, "anyone")
    found.append(ended_duel(troll, level="easy", moves=256))
    HiddenPlayer.objects.create(player=troll.player, reason="A test")
    found += [ended_duel(Browser(), goal=1024), stranger.start()["id"]]
    return found


def check(crawl, secrets, *reached):
    assert crawl.faults == []
    assert {text: crawl.where(text) for text in secrets if crawl.where(text)} == {}
    assert [text for text in reached if not any(text in each for each in crawl.texts)] == []


def main_button(browser):
    main = browser.client.get("/").text.split('class="ways"')[1]
    return re.search(r'class="button[^"]*primary[^>]*>([^<]+)<', main)[1]


@pytest.mark.once
def test_a_visitor(secrets, client):
    crawl = Crawl(client, "/")
    private = Duel.objects.filter(visibility="private").values_list("pk", flat=True)
    check(crawl, [*secrets, *map(str, private)], "/privacy", "/replay", "/players/", "/daily/")
    assert {"/", "/daily", "/learn", "/privacy"} <= crawl.signed_in_from


@pytest.mark.once
def test_a_guest_in_each_of_homes_states(secrets, community):
    guest = Browser()

    def crawl_when_next_is(button, *reached):
        assert re.fullmatch(button, main_button(guest))
        crawl = Crawl(guest.client, "/")
        check(crawl, secrets, *reached)
        assert "/" in crawl.signed_in_from

    guest.start(goal=8192, guide=True)
    player = Duel.objects.get(pk=guest.duel["id"]).player_in(0)
    crawl_when_next_is("Carry on", guest.duel["id"], "/players/me/delete")
    guest.finish()
    coaching.coach_waiting()
    crawl_when_next_is("Try for 1024")
    Ascent.objects.filter(player=player).update(stars=1)
    crawl_when_next_is(r"Try \d+ positions? again", "/deck")
    player.cards.all().delete()
    record(guest)
    crawl_when_next_is("Play anyone")
    community.cy.join(guest.start("friend"))
    for each in (community.cy, guest):
        each.post("resign")
    community.cy.post("rematch")
    crawl_when_next_is("Open", community.cy.duel["id"])
    night = planning.make(player)
    community.pass_days(seconds=1)
    crawl_when_next_is("Go", night.get_absolute_url())


@pytest.mark.once
def test_a_member(secrets, community):
    launches.grant(community.ada.player, Channel.objects.get(pk=CHANNEL))
    crawl = Crawl(community.ada.client, "/")
    check(crawl, secrets, f"/servers/{GUILD}", "/nights/", "/report", "/players/me/data", "/block")
    assert not crawl.where(PAGE)


@pytest.mark.once
def test_a_moderator(secrets, community):
    community.type("2048-mod", MOD)
    check(Crawl(community.mod.client, "/", PAGE), secrets, f"{PAGE}?player=", f"end of {PAGE}")


def dead_links(page):
    """Of those that are in view, which scripts may have made or shown."""
    links = page.locator("a[href]:visible").evaluate_all("links => links.map((a) => a.href)")
    ours = {link for link in links if "/accounts/" not in link}
    assert ours
    return [link for link in ours if not page.request.get(link).ok]


def test_a_guest_plays_signs_in_from_home_and_finds_their_game(start_site, discord, new_page):
    site, page = start_site(**discord.env), new_page(**PHONE)
    page.goto(site.url)
    page.get_by_role("button", name="Learn", exact=True).tap()
    duel = opened_duel(page)
    page.get_by_role("link", name="Tile Arcade").tap()
    page.get_by_role("link", name="Sign in with Discord").tap()
    expect(page.locator(".account")).to_contain_text("Ada")
    assert page.url == f"{site.url}/"
    page.get_by_role("link", name="Carry on").first.tap()
    assert opened_duel(page).player_in(0) == Player.objects.get(name="Ada")
    assert str(duel.id) in page.url

    page.goto(f"{site.url}/play")
    page.get_by_role("button", name="Play the engine").tap()
    race = opened_duel(page)
    play(page, 2)
    page.locator("#resign").tap()
    page.locator("#confirm-resign").tap()
    expect(page.locator("#feat-climb")).to_be_visible()
    assert dead_links(page) == []
    page.get_by_role("link", name="Replay").tap()
    page.get_by_text("Record", exact=True).tap()
    expect(page.get_by_text(race.commitment)).to_be_visible()
    assert dead_links(page) == []
    page.get_by_role("link", name="open a replay").tap()
    expect(page.locator("h1")).to_have_text("Open a replay")
