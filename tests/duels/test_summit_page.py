"""Summit and the settings, as a person on a phone meets them."""

import re

from playwright.sync_api import expect

from duels.game.rules.board import legal_moves
from tests.conftest import PHONE, accessibility_problems
from tests.duels.pages import (
    cells,
    drawn_cells,
    opened_duel,
    play,
    press,
    start,
    stored_board,
    wait_for_spawn,
    way_to_the_summit,
)
from tests.duels.players import run_down_clock

CORNER = "top right, along the column"
ON_SCREEN = {"left": "up", "down": "right", "right": "down", "up": "left"}


def turned(game_cells):
    return tuple(game_cells[4 * column + row] for row in range(4) for column in range(4))


def button(page, name):
    return page.get_by_role("button", name=name)


def test_summits_in_a_turned_corner_end_in_a_summit_a_fall_and_a_flag(site, new_page):
    page = new_page(**PHONE)
    duel = start(page, site, "Play the engine", "8192", "Normal")
    expect(page.locator("dialog[open]")).to_have_count(0)
    button(page, "Turn board").click()
    page.get_by_role("radio", name=CORNER).check()
    assert accessibility_problems(page) == []
    button(page, "Done").click()
    expect(page.locator("#you-clock")).to_have_text("5:00")
    assert cells(page)[3::4] == (4096, 2048, 1024, 512)
    size = page.locator("html").evaluate("html => [html.scrollWidth, html.scrollHeight]")
    assert size == [360, 640]

    way = way_to_the_summit(duel)
    for direction in way:
        before = cells(page)
        press(page, ON_SCREEN[direction])
        wait_for_spawn(page, before)
    expect(page.locator("#you-stamp")).to_have_text("Made it!")
    expect(page.locator("#spoken")).to_contain_text(f"{ON_SCREEN[way[-1]].capitalize()}.")
    expect(page.locator("#first-summit")).to_be_visible()
    button(page, "Carry on").click()
    expect(page.locator("#feat-best")).to_have_text(f"{len(way)} movesPersonal best!")
    expect(page.locator("#result-odds polyline")).to_have_count(1)
    assert drawn_cells(page) == turned(stored_board(duel).cells)
    assert drawn_cells(page, "opponent") == turned(stored_board(duel, 1).cells)
    assert accessibility_problems(page) == []

    with page.expect_navigation():
        button(page, "Rematch").click()
    opened_duel(page)
    assert cells(page)[3] == 4096
    play(page)
    expect(page.locator("#you-stamp")).to_have_text("Game over")
    expect(page.locator("#result-you-detail")).to_contain_text("points, game over at move")
    expect(page.locator("#feat-best")).to_have_text(f"{len(way)} movesYour best")

    with page.expect_navigation():
        button(page, "Rematch").click()
    duel = opened_duel(page)
    play(page, 1)
    run_down_clock(duel.id, seconds_left=3)
    page.reload()
    expect(page.locator("#you-stamp")).to_have_text("Out of time")
    expect(page.locator("#result-note")).to_have_text("The result is saved.")
    expect(page.locator("#result-title")).to_have_text("The engine wins")


def test_a_phone_keeps_its_settings_and_can_install_the_site(site, new_page):
    page = new_page(**PHONE, color_scheme="light")
    page.add_init_script("""
        window.tones = 0;
        OscillatorNode.prototype.start = () => tones++;
        OscillatorNode.prototype.stop = () => {};
    """)
    start(page, site)
    expect(page.locator("#pad")).to_be_hidden()
    play(page, 1)
    assert page.evaluate("tones") == 1

    button(page, "Menu").click()
    page.locator("#more summary").click()
    button(page, "Settings").click()
    page.get_by_label("Dark").check()
    page.get_by_label("Sound").uncheck()
    page.get_by_label("Arrow pad").check()
    assert accessibility_problems(page) == []
    page.reload()
    opened_duel(page)
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 20, 21)")
    page.locator(f"#pad [data-direction={legal_moves(before := cells(page))[0]}]").tap()
    wait_for_spawn(page, before)
    assert page.evaluate("tones") == 0
    resign, pad = (each.bounding_box() for each in (button(page, "Resign"), page.locator("#pad")))
    assert pad["y"] - resign["y"] > 300

    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert manifest["errors"] == []
    for icon in re.findall(r"icon-\d+\.png", manifest["data"]):
        assert page.request.get(f"{site.url}/static/arcade/{icon}").ok
