"""Back, a wrong clock, large text and a phone on its side. Each test makes the most of one site."""

import re
from datetime import timedelta

from django.utils import timezone
from playwright.sync_api import expect

from duels.heats import planning
from duels.models import Duel
from tests.conftest import PHONE, accessibility_problems
from tests.duels.pages import opened_duel, start
from tests.duels.players import Browser, person

SIDEWAYS = PHONE | {"viewport": {"width": 640, "height": 360}}
LATE_NEWS = re.compile("/(achievements|coach)$")


def open_as(player, page, site):
    session = player.client.cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
    return page


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def from_now(**wait):
    return (timezone.now() + timedelta(**wait)).isoformat()


def use_large_text(page):
    """As the browser's own setting does, which media queries heed too."""
    sizes = {"fontSizes": {"standard": 32, "fixed": 26}}
    page.context.new_cdp_session(page).send("Page.setFontSizes", sizes)


def win_a_summit(player):
    """The casual level is seldom a match for the master, and never twenty times running."""
    for _ in range(20):
        player.start(level="casual", format="summit")
        player.climb()
        if player.finish()["outcome"] == "win":
            return player.duel["id"]
    raise AssertionError("The master never won.")


def test_after_back_a_page_does_what_it_shows(start_site, jev, page):
    site = start_site(**jev.env)
    start(page, site, "Play the engine", "Hard", "Short")
    page.locator("#more summary").click()
    page.get_by_role("button", name="Settings").click()
    page.get_by_label("Sound").uncheck()

    page.go_back()
    expect(page.get_by_label("Engine", exact=True)).to_be_checked()
    expect(page.locator("#settings [name=sound]")).not_to_be_checked()
    with page.expect_navigation():  # What a browser says when it has kept the page whole.
        page.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    button(page, "Play the engine").click()
    duel = opened_duel(page)
    assert (duel.opponent, duel.level, duel.move_cap) == ("engine", "hard", 256)


def test_countdowns_go_by_the_sites_clock(start_site, new_page):
    ada = Browser(person())
    attempt = ada.start(daily="today")["id"]
    site = start_site()
    page = open_as(ada, new_page(), site)
    page.clock.install(time=timezone.now() + timedelta(days=1, hours=1))
    page.route(  # A refresh would put the true moment back.
        f"{site.url}/",
        lambda route: (
            route.abort() if "x-live-parts" in route.request.headers else route.fallback()
        ),
    )

    for path in ("/", "/daily"):
        page.goto(site.url + path)
        face = page.locator("time[data-countdown]").first  # Until midnight, which may be near.
        face.evaluate("(face, moment) => face.dateTime = moment", from_now(days=2, hours=3.9))
        page.clock.run_for(10_000)
        expect(face).to_have_text("2\xa0days, 3\xa0hours")

    duel = Duel.objects.get(pk=attempt)
    duel.state["deadlines"][0] = from_now(minutes=20)
    duel.save()
    page.goto(f"{site.url}/duels/{attempt}")
    expect(page.locator("#note")).to_contain_text(re.compile(r"UTC, in (1\d|20) min"))


def test_dialogs_open_at_their_top_and_nothing_late_moves_a_button(start_site, new_page):
    ada = Browser(person())
    won = win_a_summit(ada)
    site = start_site()
    for device, has_large_text in ((PHONE, False), (SIDEWAYS, False), (SIDEWAYS, True)):
        page = open_as(ada, new_page(**device, reduced_motion="reduce"), site)
        if has_large_text:
            use_large_text(page)
        page.route(LATE_NEWS, lambda route: route.abort())  # The page asks until it is answered.
        page.goto(f"{site.url}/duels/{won}")
        expect(page.locator("#result-title")).to_be_in_viewport(ratio=1)
        page.evaluate("document.fonts.ready")
        buttons = page.locator(".result-buttons .button:visible").all()
        before = [each.bounding_box() for each in buttons]
        assert [each.inner_text() for each in buttons[:2]] == ["Next level: normal", "Rematch"]

        page.unroute(LATE_NEWS)
        expect(page.locator("#feat-best")).to_be_visible()
        expect(page.locator("#result-odds polyline")).to_have_count(1, timeout=120_000)
        assert [each.bounding_box() for each in buttons] == before

    with page.expect_navigation():
        button(page, "Next level: normal").click()
    assert opened_duel(page).level == "normal"
    button(page, "Turn board").click()
    expect(page.locator("#corner-title")).to_be_in_viewport(ratio=1)


def test_large_text_leaves_every_page_within_a_phone(start_site, discord, new_page):
    ada = Browser(person("W" * 32))
    ada.start(level="easy", moves=256)
    ended = ada.finish()["id"]
    playing = ada.start()["id"]
    night = planning.make(ada.player).get_absolute_url()
    site = start_site(**discord.env)
    page = new_page(**PHONE)
    use_large_text(page)

    def check(path):
        page.goto(site.url + path)
        button(page, "Menu").click()
        for part in (button(page, "Menu"), page.locator("#site-menu")):
            expect(part).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path

    for path in (
        "/",
        "/solo",
        "/play",
        "/learn",
        "/learn/row",
        "/daily",
        "/nights",
        night,
        "/watch",
        "/replays/open",
    ):
        check(path)
    assert accessibility_problems(page) == []
    open_as(ada, page, site)
    for path in (
        "/",
        "/leaderboards",
        "/players/me",
        f"/duels/{ended}/replay",
        f"/duels/{playing}",
    ):
        check(path)
    assert page.locator("#you-board").bounding_box()["width"] >= 280
