"""Plays the casual game in a browser."""

from playwright.sync_api import expect

from tests.duels.pages import READ_BOARD
from tests.site import wait_for

PLAY_ON = """(count) => {
  const made = ({ earlier = 0, moves } = JSON.parse(localStorage["casual-game"])) =>
    (earlier + moves.length) / 3;
  const [keys, until] = [["ArrowUp", "ArrowRight", "ArrowDown", "ArrowLeft"], made() + count];
  for (let turn = 0; made() < until && turn < 4 * count; turn++) {
    const key = keys[turn % 4];
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  }
  return made();
}"""


def cells(page):
    expect(page.locator("#game-board .tile").first).to_be_attached()
    return page.evaluate(READ_BOARD, "game-board")


def play(page, count):
    expect(page.locator("#game-board .tile").first).to_be_attached()
    return page.evaluate(PLAY_ON, count)


def until(page, condition):
    """Playwright must keep running meanwhile."""
    wait_for(lambda: page.wait_for_timeout(20) or condition(), 20)
