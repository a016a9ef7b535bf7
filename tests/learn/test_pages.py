"""Learn, as a newcomer on a small phone meets it."""

import re

import pytest
from playwright.sync_api import expect

from duels.game.rules import spawns
from duels.game.rules.board import play, slide
from duels.game.study import guide
from duels.game.study.lessons import LESSONS
from tests.conftest import PHONE, accessibility_problems
from tests.duels.pages import (
    cells,
    drawn_cells,
    opened_duel,
    press,
    stored_board,
    wait_for_spawn,
    way_to_the_summit,
)
from tests.fingers import Fingers, middle_of


def button(page, name, role="button"):
    return page.get_by_role(role, name=name, exact=True).filter(visible=True)


class Thumb(Fingers):
    def climb(self):
        duel = opened_duel(self.page)
        expect(self.page.locator("dialog[open]")).to_have_count(0)
        for direction in way_to_the_summit(duel):
            before = cells(self.page)
            self.swipe(direction)
            if direction in guide.advice(before, duel.format.goal)["stops"]:
                button(self.page, "Play it anyway").tap()
            wait_for_spawn(self.page, before)

    def solve(self, lesson, praise="Lesson passed"):
        expect(self.page.locator("h1")).to_have_text(lesson.title)
        for solved, position in enumerate(lesson.positions, start=1):
            expect(self.page.locator("#lesson-note")).to_have_text(re.compile("Swipe|here"))
            assert cells(self.page, "lesson") == position.cells
            self.swipe(position.answer)
            expect(self.page.locator("#steps")).to_have_attribute("value", str(solved))
        expect(self.page.locator("#lesson-note")).to_contain_text(praise)


def assert_fits(page):
    size = page.locator("html").evaluate("html => [html.scrollWidth, html.scrollHeight]")
    assert (size, accessibility_problems(page)) == ([360, 640], [])


def test_from_a_first_visit_to_a_star_on_1024_and_on_2048(site, new_page):
    page = new_page(**PHONE)
    thumb = Thumb(page)
    held = []  # The first tap comes before the script that answers it, as on a slow line.
    page.route("**/arcade/common.js", lambda route: held.append(route), times=1)
    page.goto(site.url, wait_until="commit")
    button(page, "Learn").tap()
    held[0].continue_()
    expect(page.locator("#note-text")).to_contain_text("Keep your largest tile in its corner")
    thumb.climb()
    expect(page.locator("#result-title")).to_have_text("You made 1024!")
    expect(page.get_by_label("1 of 3 stars")).to_be_visible()
    offered = page.locator(".result-buttons .button").filter(visible=True)
    expect(offered).to_have_text(["Next step", "Replay"])

    button(page, "Next step", "link").tap()
    expect(page.locator("#peak-1024 .earned")).to_have_count(1)
    assert accessibility_problems(page) == []
    button(page, "Play the lesson", "link").tap()
    page.wait_for_url("**/learn/corner")
    first = LESSONS["corner"].positions[0]
    thumb.swipe(first.wrong_moves[0])
    expect(page.locator("#lesson-note")).to_contain_text("corner")
    expect(page.locator("#lesson-board .marked")).to_be_visible()
    assert_fits(page)
    button(page, "Try again").tap()
    thumb.solve(LESSONS["corner"])
    page.locator("#passed .button").tap()
    thumb.solve(LESSONS["row"])

    button(page, "Try for 2048").tap()
    thumb.climb()
    expect(page.get_by_role("dialog", name="Your first 2048!")).to_be_visible()
    expect(page.locator("#summit-picture")).to_have_js_property("naturalWidth", 1200)
    assert accessibility_problems(page) == []
    button(page, "Carry on").tap()
    button(page, "Next step", "link").tap()
    expect(page.locator(".earned")).to_have_count(2)
    expect(page.locator("#peak-2048 .earned")).to_have_count(1)


def test_the_guide_stops_a_move_and_the_keys_after_it_and_then_gives_way(site, new_page):
    page = new_page(**PHONE)
    page.add_init_script("window.now = 0; performance.now = () => now")
    page.goto(site.url)
    token = {"X-CSRFToken": page.evaluate("document.cookie.split('=')[1]")}
    terms = {"goal": 8192, "guide": True, "seed": 34}
    begun = page.request.post(f"{site.url}/api/v1/duels", data=terms, headers=token).json()
    page.goto(f"{site.url}/duels/{begun['id']}")
    duel = opened_duel(page)
    start = stored_board(duel)
    hint = guide.advice(start.cells, 8192)["hint"]
    button(page, "Hint").tap()
    expect(page.locator("#you-board")).to_have_attribute("data-hint", hint)

    # A sound move, a costly one that waits behind it, and more keys behind that.
    second, _ = play(start, hint, spawns.after_move(duel.seed, 0))
    for direction in (hint, "up", "left", "down", "right"):
        press(page, direction)
    expect(page.locator("#stopped-reason")).to_have_text(
        "Up moves 4096 to another corner. Keep your largest tile in its corner."
    )
    expect(page.locator("#you-board .marked")).to_have_text("4096")
    expect(page.locator("#you-board")).not_to_have_attribute("data-hint", hint)
    assert drawn_cells(page) == slide(second.cells, "up").cells
    assert_fits(page)

    page.evaluate("now = 700")
    press(page, "left")  # After a pause, a key only takes the move back.
    expect(page.locator("#stopped")).to_be_hidden()
    assert drawn_cells(page) == second.cells == stored_board(duel).cells
    way_out = guide.advice(second.cells, 8192)["hint"]
    expect(page.locator("#you-board")).not_to_have_attribute("data-hint", way_out)

    press(page, "up")
    button(page, "Choose again").tap()
    expect(page.locator("#you-board")).to_have_attribute("data-hint", way_out)
    press(page, "up")
    button(page, "Play it anyway").tap()
    wait_for_spawn(page, second.cells)
    assert stored_board(duel) == play(second, "up", spawns.after_move(duel.seed, 1))[0]


def test_a_turned_lesson_names_the_move_as_it_was_swiped(site, new_page):
    page = new_page(**PHONE)
    page.add_init_script("localStorage.corner = 'top left, along the column'")
    page.goto(f"{site.url}/learn/corner")
    expect(page.locator("#lesson-note")).to_contain_text("Swipe")
    Thumb(page).swipe("right")
    expect(page.locator("#lesson-note")).to_contain_text("Right pulls 1024 out of its corner.")


@pytest.mark.parametrize(
    ("tile", "steps"), [(16, 1), (1024, 7)], ids=["from a tile that merges", "little by little"]
)
def test_a_tap_counts_straight_after_a_swipe(site, new_page, tile, steps):
    page = new_page(**PHONE, reduced_motion="reduce")  # So that a merged tile goes at once.
    thumb = Thumb(page)
    page.goto(f"{site.url}/learn/row")
    for _ in range(5):  # Chromium takes only some swipes for flings.
        thumb.swipe("up", middle_of(page.locator(f'.tile[data-value="{tile}"]').last), steps)
        button(page, "Try again").tap()
        expect(page.locator("#lesson-note")).to_contain_text("Which way?")


def test_two_fingers_zoom_a_board(site, new_page):
    page = new_page(**PHONE)
    page.goto(f"{site.url}/learn/row")
    Thumb(page).zoom_in_on(page.locator("#lesson-board"))
    expect(page.locator("#lesson-note")).to_contain_text("Which way?")


def test_a_finger_scrolls_a_reason_that_is_too_long_for_its_card(site, new_page):
    page = new_page(**PHONE)
    page.goto(site.url)
    button(page, "Learn").tap()
    opened_duel(page)
    card, reason = page.locator("#stopped"), page.locator("#stopped-reason")
    card.evaluate("card => card.hidden = false")
    reason.evaluate("reason => reason.textContent = 'A long reason. '.repeat(50)")
    Thumb(page).swipe("up", middle_of(card), steps=7)
    page.wait_for_function("card => card.scrollTop > 0", arg=card.element_handle())


@pytest.mark.parametrize("leaves", [False, True])
def test_a_lesson_that_could_not_be_saved_is_saved_when_the_site_is_back(site, new_page, leaves):
    page = new_page(**PHONE)
    page.route("**/api/v1/learn/**", lambda route: route.fulfill(status=502, body="Bad gateway"))
    page.goto(f"{site.url}/learn/corner")
    Thumb(page).solve(LESSONS["corner"], "It will be saved")
    if leaves:
        page.goto("about:blank")
    page.unroute("**/api/v1/learn/**")
    if not leaves:
        expect(page.locator("#lesson-note")).to_contain_text("Lesson passed")
    page.goto(f"{site.url}/learn")
    expect(page.get_by_label("Passed")).to_have_count(1)


def test_resigning_a_guided_race_loses_nothing(site, new_page):
    page = new_page(**PHONE)
    page.goto(site.url)
    button(page, "Learn").tap()
    button(page, "Resign").tap()
    button(page, "Yes, resign").tap()
    expect(page.locator("#result-title")).to_have_text("No 1024 this time")
    expect(page.locator("#result-verdict")).to_contain_text("Nothing is lost")
