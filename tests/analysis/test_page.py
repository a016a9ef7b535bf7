import re

import pytest
from playwright.sync_api import expect

from tests.conftest import PHONE, accessibility_problems
from tests.fingers import OFFSETS, Fingers, middle_of


def test_a_position_is_tapped_in_played_on_and_kept_in_the_address(site, new_page):
    page = new_page(**PHONE)
    cells = page.locator("#cells > *")

    def expect_board(code):
        expect(page).to_have_url(re.compile(f"board={code}$"))

    page.goto(f"{site.url}/analysis")
    cells.nth(12).tap()
    for tile in (1024, 512, 256, 128):
        page.locator(f"#palette [data-value='{tile}']").tap()
    page.locator("#done").tap()
    expect_board("000000000000a987")
    expect(page.locator("#verdict")).to_contain_text("Up is best", timeout=60_000)
    expect(page.locator(".move-card:enabled")).to_have_count(1)
    assert accessibility_problems(page) == []

    page.locator(".move-card.best").tap()
    cells.nth(5).tap()
    cells.nth(5).tap()
    expect_board("a987020000000000")
    page.reload()
    page.locator("#back").tap()
    expect_board("000000000000a987")

    page.locator("#edit").tap()
    page.locator("#code").fill("https://2048verse.com/p/1212212112122121")
    expect(page.locator("#verdict")).to_have_text("No move is left.")
    page.go_back()
    expect(page.locator("#verdict")).to_contain_text("Up is best")


@pytest.mark.parametrize("is_selected", [False, True], ids=["as it opens", "after Select all"])
def test_every_drag_of_a_mouse_is_a_move(site, new_page, is_selected):
    page = new_page(viewport={"width": 1280, "height": 800})
    page.goto(f"{site.url}/analysis?board=0000005100130122")
    expect(page.locator("#board .tile").first).to_be_visible()
    x, y = middle_of(page.locator("#board"))
    if is_selected:
        page.keyboard.press("Control+A")
    for direction in ("left", "up", "right", "down"):
        before, (across, down) = page.url, OFFSETS[direction]
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 120 * across, y + 120 * down, steps=10)
        page.mouse.up()
        expect(page).not_to_have_url(before)


def test_a_finger_beside_the_board_scrolls_to_the_help(site, new_page):
    page = new_page(**PHONE)
    page.goto(address := f"{site.url}/analysis?board=0000005100130122")
    expect(page.locator("#board .tile").first).to_be_visible()
    Fingers(page).swipe("up", (14, middle_of(page.locator("#board"))[1]), steps=7)
    page.wait_for_function("() => scrollY > 0")
    assert page.url == address
