"""Play anyone, as the people at both ends see it."""

from playwright.sync_api import expect

from duels.models import Duel
from tests.conftest import PHONE, accessibility_problems
from tests.duels.pages import opened_duel, play, start
from tests.duels.players import Browser, person


def signed_in(new_page, site, name):
    page = new_page(**PHONE)
    page.add_init_script("origin !== 'null' && localStorage.setItem('knows-summit', 'yes')")
    session = Browser(person(name)).client.cookies["sessionid"].value
    page.context.add_cookies([{"name": "sessionid", "value": session, "url": site.url}])
    return page


def resign(page):
    page.get_by_role("button", name="Resign").click()
    page.get_by_role("button", name="Yes, resign").click()


def test_two_who_are_never_there_together_and_then_two_who_are(site, new_page):
    ada, bo = signed_in(new_page, site, "Ada"), signed_in(new_page, site, "Bo")
    run = start(ada, site, "Play anyone")
    expect(ada.locator("#note")).to_contain_text("seat is still open")
    play(ada, 1)
    resign(ada)
    expect(ada.locator("#note")).to_contain_text("will wait on your home page")
    ada.goto("about:blank")

    assert start(bo, site, "Play anyone") == run
    expect(bo.locator("#opponent-tag")).to_have_text("earlier run")
    expect(bo.locator("#opponent-stamp")).to_be_hidden()
    take_the_win(bo)
    expect(bo.locator("#feat-rating")).to_have_text("1662?Rating +162")
    assert accessibility_problems(bo) == []
    bo.locator("#result").get_by_role("link", name="Home").click()
    expect(bo.locator(".anyone")).to_contain_text("1662?")
    expect(bo.locator("#new-results")).to_be_hidden()

    ada.goto(site.url)
    expect(ada.locator("#new-results li")).to_contain_text("-162")
    assert accessibility_problems(ada) == []
    ada.locator("#new-results").get_by_role("link", name="Replay").click()
    ada.wait_for_url(f"**/duels/{run.id}/replay*")
    ada.goto(site.url)
    ada.get_by_role("button", name="Dismiss").click()
    expect(ada.locator("#new-results")).to_be_hidden()

    cy, di = signed_in(new_page, site, "Cy"), signed_in(new_page, site, "Di")
    assert start(cy, site, "Play anyone") == start(di, site, "Play anyone")
    for page, rival in ((cy, "Di"), (di, "Cy")):
        expect(page.locator("#opponent-name")).to_have_text(rival)
        expect(page.locator("#opponent-tag")).to_have_text("live")
    play(di, 1)
    resign(di)
    take_the_win(cy)
    expect(di.locator("#feat-rating")).to_have_text("1338?Rating −162")

    cy.goto(site.url + Duel.objects.get(pk=run.pk).player_in(0).get_absolute_url())
    cy.get_by_role("button", name="Challenge").click()
    challenge = opened_duel(cy)
    ada.goto(site.url)
    ada.locator("#today .challenge").get_by_role("link", name="Open").click()
    ada.wait_for_url(f"**/duels/{challenge.pk}*")  # And so for its scripts.
    ada.get_by_role("button", name="Accept the challenge").click()
    expect(cy.locator("#opponent-tag")).to_have_text("here")
    assert not Duel.objects.get(pk=challenge.pk).is_paired


def take_the_win(page):
    """Against a board of one move. A board can also be blocked on the move that passes it."""
    stop, result = page.get_by_role("button", name="Take the win"), page.locator("#show-result")
    turn = 0
    while not (stop.is_visible() or result.is_visible()):
        play(page, 1, turn := turn + 1)
    if stop.is_visible():
        stop.click()
    expect(page.locator("#result-title")).to_have_text("You win!")
