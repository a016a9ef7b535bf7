"""Boards, and what is said of them, on a phone: on its side, with large text, and darkened."""

import io
import json

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from duels.game.study.lessons import LESSONS
from duels.review import coaching
from tests import chromium
from tests.conftest import PHONE
from tests.duels.pages import press
from tests.duels.players import Browser, on_known_tiles, person
from tests.duels.test_ordinary_devices import open_as, use_large_text

YELLOW, INK = (0xFF, 0xD2, 0x3F), (0x1E, 0x1E, 0x1E)
SPILLED_TILES = """() => [...document.querySelectorAll(".tile")].filter((tile) => {
  const digits = document.createRange();
  digits.selectNode(document.createTreeWalker(tile, NodeFilter.SHOW_TEXT).nextNode());
  return digits.getBoundingClientRect().width > tile.getBoundingClientRect().width;
}).map((tile) => tile.textContent)"""


@pytest.fixture(scope="module")
def browser():
    """With a smallest size of text, as a browser's settings offer."""
    with sync_playwright() as playwright:
        yield chromium.launch(playwright, "--blink-settings=minimumFontSize=12")


def zoom_text(page):
    """As Android's apps do: every font grows, whatever its unit, and nothing else."""
    page.add_init_script(
        "document.adoptedStyleSheets = [new CSSStyleSheet()];"
        "document.adoptedStyleSheets[0].replaceSync('html { text-size-adjust: 200% }')"
    )


def expect_whole(page, *selectors):
    for selector in selectors:
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate(SPILLED_TILES) == []


def check_boards(page, site, paths):
    page.goto(site.url + paths["race"])
    expect_whole(page, "#you-board:has(.tile)", "#you-score", "#opponent-board", "#resign")
    assert page.locator("#you-board").bounding_box()["width"] >= 180

    page.goto(site.url + paths["climb"])
    expect(page.locator("#hint")).to_be_enabled()
    press(page, "up")
    expect_whole(page, "#you-board", "#stopped-reason", "#choose-again", "#insist")

    page.goto(f"{site.url}/learn/corner")
    press(page, LESSONS["corner"].positions[0].wrong_moves[0])
    expect_whole(page, "#lesson-board", "#lesson-note.bad", "#take-back")

    page.goto(f"{site.url}/deck")
    press(page, json.loads(page.locator("#page").text_content())["cards"][0]["mistake"]["played"])
    expect_whole(page, "#scratch-board", "#scratch-note.bad")


def test_a_board_and_its_verdict_show_whole_and_in_their_own_colours(start_site, new_page):
    ada = Browser(person())
    with on_known_tiles():
        ended = ada.start(level="master", format="summit")["id"]
        ada.finish()
    coaching.coach_waiting()
    race = ada.start(level="easy", format="summit")["id"]
    climb = ada.send("/api/v1/duels", goal=8192, guide=True, seed=34).json()["id"]
    paths = {"race": f"/duels/{race}", "climb": f"/duels/{climb}"}
    ada.climb(1)
    site = start_site()

    def phone(**options):
        return open_as(ada, new_page(**PHONE | options, reduced_motion="reduce"), site)

    for enlarge in (use_large_text, zoom_text):
        enlarge(page := phone(locale="fr"))
        check_boards(page, site, paths)

    check_boards(page := phone(viewport={"width": 568, "height": 260}), site, paths)
    expect_whole(page, "#next")
    page.goto(f"{site.url}/duels/{ended}")
    expect_whole(page, "#result-verdict", "#rematch")
    page.goto(f"{site.url}/duels/{ended}/replay")
    page.locator(".boards").evaluate("boards => boards.scrollIntoView()")
    expect_whole(page, "#board-0:has(.tile)", "#board-1", "#play")

    check_boards(phone(), site, paths)

    for preferred, chosen in (("dark", "light"), ("light", "system")):
        page = phone(color_scheme=preferred)
        page.add_init_script(f"localStorage.theme = '{chosen}'")
        darkening = page.context.new_cdp_session(page)
        darkening.send("Emulation.setAutoDarkModeOverride", {"enabled": True})
        for path in (paths["race"], "/learn"):
            page.goto(site.url + path)
            picture = page.locator(".tile[data-value='2048']").first.screenshot()
            colours = sorted(Image.open(io.BytesIO(picture)).convert("RGB").getcolors(10_000))
            assert colours[-1][1] == YELLOW, (preferred, path)
            assert INK in [colour for _, colour in colours], (preferred, path)
