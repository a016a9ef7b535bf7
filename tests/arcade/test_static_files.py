"""A page's files are few, and a browser never asks for one twice."""

from playwright.sync_api import expect

from duels.game.rules.board import legal_moves
from tests.duels.pages import cells, press, start, wait_for_spawn

CONNECTIONS = 6  # What a browser fetches at once over HTTP/1.1.
FETCHED = """() => performance.getEntriesByType("resource")
  .filter(({name, transferSize}) => transferSize && /\\.(js|css)$/.test(name))
  .map(({name}) => name)"""


def test_a_duel_needs_one_round_of_files_and_then_none(site, page, new_page):
    start(page, site)
    cold = new_page(storage_state=page.context.storage_state())
    for most in (CONNECTIONS, 0):
        cold.goto(page.url)
        expect(cold.locator("#you-board .tile").first).to_be_visible()
        assert bool(most) <= len(cold.evaluate(FETCHED)) <= most
        cold.goto("about:blank")


def test_the_first_slide_needs_no_socket(site, page):
    page.route_web_socket("**/ws/**", lambda socket: socket.close())
    start(page, site)
    press(page, legal_moves(before := cells(page))[0])
    wait_for_spawn(page, before)
