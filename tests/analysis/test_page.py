import re

from playwright.sync_api import expect

from tests.conftest import PHONE, accessibility_problems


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
