"""A newcomer on a phone, alone on a new site, taps Play anyone and plays to the end.

Run `python -m benchmarks.newcomer`. Each run has a fresh start, and no recordings. The player moves
as the engine's `casual` level would, 4 times a second.
"""

import re
import time
from statistics import median

from playwright.sync_api import Page, expect, sync_playwright

from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from duels.game.minds import engine
from duels.game.rules import spawns
from duels.game.rules.board import play
from duels.models import Duel
from tests import chromium
from tests.conftest import PHONE
from tests.duels import pages

RUNS = 3
PAUSE_MS = 250
SHOWN = {"#result-verdict": "won|draw", "#feat-rating": "Rating", "#takeaway": "Accuracy"}


def climb(page: Page, url: str) -> float:
    """Gives the seconds from the last key to a result, a rating and a lesson on the screen."""
    page.goto(url)
    page.get_by_role("link", name="Play anyone").click()
    page.get_by_role("button", name="Play anyone").click()
    duel = pages.opened_duel(page)
    board, rival = duel.format.starting_board(duel.seed), pages.cells(page, "opponent")
    while duel.format.status_of(board) == "playing":
        page.wait_for_timeout(PAUSE_MS)
        way, before = engine.choose(board, "casual", duel.rules), board
        board, _ = play(board, way, spawns.after_move(duel.seed, board.round))
        pages.press(page, way)
        pressed_at = time.monotonic()
        pages.wait_for_spawn(page, before.cells)
        if board.round == 2:
            assert pages.cells(page, "opponent") != rival, "The rival has not moved."
    for part, text in SHOWN.items():
        expect(page.locator(part)).to_contain_text(re.compile(text))
        page.locator(part).wait_for()
    seconds = time.monotonic() - pressed_at
    print(f"       {seconds:.2f} s, after {board.round} moves", flush=True)
    return seconds


def main() -> None:
    targets, waits = Targets(), []
    with throwaway_site() as site, sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        for _ in range(RUNS):
            site.stop()
            Duel.objects.all().delete()
            with site:
                waits.append(climb(browser.new_page(**PHONE), site.url))
    wait = median(waits)
    targets.check(f"A result, a rating and a lesson after {wait:.2f} s (at most 3)", wait <= 3)
    targets.exit()


if __name__ == "__main__":
    main()
