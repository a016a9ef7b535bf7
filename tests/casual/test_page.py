"""The casual game in Chromium, with its service worker."""

import json

import pytest
from playwright.sync_api import expect

from arcade.operations import erasure
from duels.game.rules.records import Size
from duels.solo.models import Game
from tests.casual.games import Casual
from tests.casual.pages import cells, play, until
from tests.conftest import PHONE, accessibility_problems
from tests.fingers import Fingers

WITH_WORKER = PHONE | {"service_workers": "allow"}
TIMES_OF_A_MOVE = """async (key) => {
  const [made, { animate }] = [[], Element.prototype];
  Element.prototype.animate = function (...terms) {
    const animation = animate.apply(this, terms);
    if (this.closest(".tile")) made.push([this.matches(".tile"), animation]);
    return animation;
  };
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  await made[0][1].finished;
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const pops = made.filter(([slides]) => !slides).map(([, pop]) => pop);
  const at = (animation, part) => animation.startTime + animation.effect.getTiming()[part];
  return [at(made[0][1], "duration"), ...pops.map((pop) => at(pop, "delay"))];
}"""
ALL_THAT_IS_CACHED = """async () => {
  const stores = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
  const replies = (await Promise.all(stores.map((store) => store.matchAll()))).flat();
  return (await Promise.all(replies.map((reply) => reply.text()))).join();
}"""


def sign_in(page):
    page.get_by_role("link", name="Sign in with Discord").click()
    page.wait_for_selector(".account", state="attached")


def saved_moves():
    return sorted(Game.objects.values_list("moves", flat=True))


def test_a_phone_plays_a_long_game_offline_and_a_second_browser_goes_on_with_it(
    start_site, discord, new_page
):
    site, phone = start_site(**discord.env), new_page(**WITH_WORKER, reduced_motion="reduce")
    phone.goto(f"{site.url}/solo")
    phone.wait_for_function("() => navigator.serviceWorker.controller")
    phone.context.set_offline(True)
    site.stop()  # Playwright's offline mode lets through a save that outlasts its page.
    phone.goto(f"{site.url}/leaderboards")
    phone.get_by_role("link", name="Play 2048").tap()
    cells(phone)
    phone.reload()
    phone.get_by_role("button", name="Size").tap()
    phone.get_by_label("6×6").check()
    phone.get_by_role("dialog").get_by_role("button", name="New game").tap()

    start = cells(phone)
    for direction in ("right", "up", "left"):
        Fingers(phone).swipe(direction)
    assert sum(cells(phone)) > sum(start)
    while phone.locator("#undo").is_enabled():
        phone.locator("#undo").tap()
    assert cells(phone) == start
    assert play(phone, 2100) == 2100
    before = cells(phone)
    play(phone, 70)
    for _ in range(70):
        phone.keyboard.press("u")
    phone.reload()
    assert cells(phone) == before
    expect(phone.locator("#best-label")).to_have_text("Best with Undo")

    site.start("web")
    phone.context.set_offline(False)
    until(phone, lambda: saved_moves() == [2100])
    phone.reload()
    sign_in(phone)
    laptop = new_page()
    laptop.goto(site.url)
    play(laptop, 3)  # Too few to be a game of its own.
    sign_in(laptop)
    until(laptop, lambda: cells(laptop) == before)
    play(laptop, 5)
    until(laptop, lambda: saved_moves() == [2105])

    # The phone has not heard of those five, and goes another way.
    phone.context.set_offline(True)
    phone.keyboard.press("u")
    play(phone, 12)
    phone.context.set_offline(False)
    expect(phone.locator("#game-note")).to_contain_text("You have another game")
    assert saved_moves() == [2105, 2111]
    phone.get_by_role("button", name="Carry on").tap()
    until(phone, lambda: cells(phone) == cells(laptop))

    stored = phone.evaluate(ALL_THAT_IS_CACHED)
    assert "Play again" in stored
    assert Game.objects.first().player.name not in stored
    phone.evaluate("() => { window.fetch = () => new Promise(() => {}); }")
    play(phone, 3)  # This page fails to send them, and they must not go to the next account.
    phone.get_by_role("link", name="Your games").last.tap()
    expect(phone.locator("#games")).to_contain_text("2,108 moves")
    phone.get_by_role("button", name="Sign out").tap()
    phone.wait_for_url(f"{site.url}/")
    assert len(cells(phone)) == 16

    # An account's erasure reaches a browser that was still signed in.
    player = Game.objects.first().player
    erasure.erase(player, player.account_id, by="a test")
    play(laptop, 2)
    expect(laptop.get_by_text("has been deleted, with its games")).to_be_visible()
    expect(laptop.locator("#game-board .tile")).to_have_count(2)
    expect(laptop.locator("#best")).to_have_text("0")
    assert not Game.objects.exists()

    # The stored page follows the worker's text, as it does for a new release.
    phone.goto(f"{site.url}/solo?language=fr")
    until(phone, lambda: '<html lang="en"' not in phone.evaluate(ALL_THAT_IS_CACHED))
    site.stop()
    phone.goto(site.url)
    expect(phone.locator("html")).to_have_attribute("lang", "fr")
    expect(phone.locator("#game-board .tile")).to_have_count(2)


def test_a_finger_just_below_the_board_scrolls_home(site, new_page):
    home = new_page(**PHONE)
    home.goto(site.url)
    start, board = cells(home), home.locator("#game-board").bounding_box()
    Fingers(home).swipe("up", (180, board["y"] + board["height"] + 20), steps=7)
    home.wait_for_function("() => scrollY > 0")
    assert cells(home) == start


def test_home_is_the_game_and_nothing_loses_it(site, new_page):
    home = new_page(**PHONE)
    home.goto(site.url)
    for name in ("Play 2048", "Race someone", "Learn"):
        expect(home.locator(".ways").get_by_text(name, exact=True)).to_be_in_viewport(ratio=1)
    expect(home.locator("#game-board")).to_be_in_viewport(ratio=1)
    start = cells(home)
    for direction in ("up", "right", "left"):
        Fingers(home).swipe(direction)
    assert (sum(cells(home)) > sum(start), home.evaluate("scrollY")) == (True, 0)
    made = play(home, 30)

    tab = home.context.new_page()
    tab.goto(f"{site.url}/solo")
    assert cells(tab) == cells(home)
    play(tab, 5)
    until(home, lambda: cells(home) == cells(tab))
    assert accessibility_problems(tab) == []
    tab.keyboard.press("7")
    expect(tab.locator("#spoken")).to_contain_text(f"{made + 5} moves made")
    tab.close()

    before, best = cells(home), home.locator("#best").inner_text()
    home.get_by_role("button", name="New game").first.tap()
    home.keyboard.press("Enter")
    assert cells(home) == before
    home.locator("#undo").tap()  # The best without Undo is kept, with its game.
    home.get_by_role("button", name="New game").first.tap()
    home.get_by_role("dialog").get_by_role("button", name="New game").tap()
    expect(home.locator("#best")).to_have_text(best)
    until(home, lambda: saved_moves() == [made + 4, made + 5])

    home.goto(f"{site.url}/players/me?games=4x4")
    home.get_by_role("link", name="Replay", exact=True).tap()
    expect(home.locator("#score")).to_have_text(best)
    home.get_by_role("link", name="Carry on").tap()
    until(home, lambda: cells(home) == before)

    tab = home.context.new_page()  # Which must not bring the best back.
    tab.goto(f"{site.url}/solo", wait_until="networkidle")
    home.goto(f"{site.url}/players/me/delete")
    home.get_by_label("Yes, delete").check()
    home.get_by_role("button", name="Delete for good").tap()
    expect(tab.locator("#game-board .tile")).to_have_count(2)
    expect(tab.locator("#best")).to_have_text("0")


def test_2048_is_celebrated_and_a_game_that_an_earlier_release_stored_goes_on(site, page):
    game = Casual(Size(6, 6))
    while max(game.board.cells) < 2048:
        game.play(1)
    way = {"u": "Up", "r": "Right", "d": "Down", "l": "Left"}[game.moves[-3]]
    stored = {"key": game.key, "rows": 6, "columns": 6, "start": game.start, "playedAt": 0}
    stored |= {"moves": game.undo(1).moves, "usedUndo": False, "revision": "", "kept": 0}
    page.add_init_script(
        f"localStorage['casual-game'] ??= {json.dumps(json.dumps(stored | {'isUnsent': True}))}"
    )
    page.goto(f"{site.url}/solo")
    assert tuple(cells(page)) == game.board.cells

    slide_ends, *pops_begin = page.evaluate(TIMES_OF_A_MOVE, f"Arrow{way}")
    assert len(pops_begin) > 1  # The merged tile's, and the new one's.
    assert pops_begin == [pytest.approx(slide_ends, abs=1)] * len(pops_begin)
    expect(page.locator("#game-note")).to_have_text("You made 2048! Keep going.")
    assert play(page, 3) == game.board.round + 4
    until(page, lambda: saved_moves() == [game.board.round + 4])
