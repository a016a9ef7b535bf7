"""Every key counts, or the player is told that it did not."""

from random import Random

from playwright.sync_api import expect

from duels.game.rules.board import Direction, legal_moves, slide
from tests.duels.pages import Wire, cells, opened_duel, play, press, start, stored_board
from tests.duels.proxy import slow_link
from tests.duels.test_moves import board_after
from tests.site import free_port

TYPE = """async (keys) => {
  for (const key of keys) {
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key, code: key, bubbles: true }));
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}"""


def test_ten_keys_a_second_over_a_300_ms_round_trip_are_all_played_in_order(start_site, page):
    port = free_port()
    origin = f"http://127.0.0.1:{port}"
    keys = Random(1).choices(list(Direction), k=45)
    # A busy machine could be slow enough to count as a stall, which the next test covers.
    page.add_init_script("performance.now = () => 0")
    with slow_link(port, start_site(ARCADE_ORIGIN=origin).port, round_trip=0.3):
        page.goto(f"{origin}/play")
        page.get_by_label("Score duel").first.check()
        page.get_by_role("button", name="Play the engine").click()
        duel = opened_duel(page)
        page.evaluate(TYPE, [f"Arrow{key.capitalize()}" for key in keys])
        expected, moves = board_after(duel.pk, keys)
        expect(page.locator("#moves-left")).to_have_text(f"{2048 - moves:,} moves left")
        assert list(cells(page)) == expected == list(stored_board(duel).cells)


def test_keys_slide_at_once_catch_up_in_two_round_trips_and_never_pile_up(site, page):
    wire = Wire(page)
    page.clock.install()
    duel = start(page, site)
    play(page, 8)
    page.route("**/moves", lambda route: route.abort())  # A first move can beat the socket.
    typed = [event.position["direction"] for event in duel.events.filter(seat=0).order_by("seq")]

    # With the page's clock stopped, no answer can come late enough to count as a stall.
    page.clock.pause_at(page.evaluate("Date.now() / 1000 + 1"))
    wire.holding, wire.moves_sent, before = True, 0, cells(page)
    burst = [legal_moves(before)[0], "left", "down", "right", "up", "up", "up", "left", "down"]
    press(page, burst[0])
    assert cells(page) == slide(before, burst[0]).cells
    for direction in burst[1:]:
        press(page, direction)
    assert stored_board(duel).round == 8
    wire.release()
    expected, moves = board_after(duel.pk, typed + burst)
    expect(page.locator("#moves-left")).to_have_text(f"{2048 - moves:,} moves left")
    assert (list(cells(page)), wire.moves_sent) == (expected, 2)

    wire.holding, wire.held = True, []
    for direction in [legal_moves(cells(page))[0], "left", "down", "right"]:
        press(page, direction)
    page.clock.run_for(1200)
    press(page, "up")
    expect(page.locator("#note")).to_contain_text("moves were not played")
    wire.release()
    expect(page.locator("#moves-left")).to_have_text(f"{2047 - moves:,} moves left")
    assert (stored_board(duel).round, wire.moves_sent) == (moves + 1, 3)
    assert cells(page) == stored_board(duel).cells
