from playwright.sync_api import expect

from duels.actions.challenges import join
from duels.actions.playing import resign
from duels.game.rules.board import legal_moves
from tests.conftest import PHONE, accessibility_problems
from tests.duels.pages import (
    Wire,
    cells,
    drawn_cells,
    opened_duel,
    play,
    press,
    start,
    stored_board,
    wait_for_spawn,
)
from tests.duels.players import person
from tests.fingers import Fingers
from tests.site import wait_for


def test_a_whole_duel_against_the_engine(site, page):
    page.goto(site.url)
    assert accessibility_problems(page) == []
    duel = start(page, site, "Play the engine", "Easy")
    expect(page.locator("#opponent-name")).to_have_text("Engine")
    play(page, 30)
    expect(page.locator("#moves-left")).to_have_text("2,018 moves left")
    expect(page.locator("#spoken")).to_contain_text("New ")
    assert drawn_cells(page) == stored_board(duel).cells
    assert accessibility_problems(page) == []

    play(page)
    expect(page.locator("#result-note")).to_have_text("The result is saved.")
    expect(page.locator("#result")).to_be_visible()
    ours, theirs = stored_board(duel), stored_board(duel, 1)
    assert (drawn_cells(page), drawn_cells(page, "opponent")) == (ours.cells, theirs.cells)
    assert accessibility_problems(page) == []
    winner = "You win!" if ours.score > theirs.score else "The engine wins"
    headline = "A draw" if ours.score == theirs.score else winner
    expect(page.locator("#lead, #result-title")).to_have_text([headline] * 2)

    expect(page.locator("#feat-best")).to_have_text(f"{ours.score:,}Personal best!")

    with page.expect_navigation():
        page.get_by_role("button", name="Rematch").click()
    assert opened_duel(page) != duel


def test_a_duel_against_jev_through_failure_pause_retry_and_the_switch(start_site, jev, page):
    jev.mode = 529
    duel = start(page, start_site(**jev.env), "Play Jev", "Easy")
    expect(page.locator("#note")).to_contain_text("Jev is paused")
    assert len(jev.requests) == 3
    play(page, 5)

    jev.mode = "ok"
    page.get_by_role("button", name="Retry").click()
    expect(page.get_by_role("button", name="Retry")).to_be_hidden()
    wait_for(lambda: stored_board(duel, 1).round == 21, what="Jev to catch up")

    jev.mode = 401
    play(page, 15)
    expect(page.locator("#note")).to_contain_text("not your fault")
    page.get_by_role("button", name="Switch to the engine").click()
    page.get_by_role("button", name="Yes, switch").click()
    expect(page.locator("#opponent-name")).to_have_text("Engine")
    play(page)
    expect(page.locator("#result-note")).to_have_text("The result is saved.")
    expect(page.locator("#result-opponent-name")).to_have_text("Engine")


def test_letters_go_by_position_a_held_key_counts_once_and_shortcuts_pass(site, page):
    duel = start(page, site)
    fire = "(init) => document.body.dispatchEvent(new KeyboardEvent('keydown', init))"
    event = {"bubbles": True, "cancelable": True}
    codes = {"up": "KeyW", "right": "KeyD", "down": "KeyS", "left": "KeyA"}
    before = cells(page)
    key = event | {"code": codes[legal_moves(before)[0]], "key": "z"}

    assert page.evaluate(fire, key | {"ctrlKey": True}), "the browser keeps its shortcut"
    page.evaluate(fire, key | {"repeat": True})
    assert cells(page) == before
    page.evaluate(fire, key)
    wait_for_spawn(page, before)
    assert stored_board(duel).round == 1

    page.evaluate(fire, event | {"code": "KeyB", "key": "и"})  # On a Russian layout.
    expect(page.locator("#spoken")).to_contain_text("Row 4:")
    page.evaluate(fire, event | {"code": "Digit7", "key": "è"})  # On AZERTY.
    expect(page.locator("#spoken")).to_contain_text("2,047 moves left")
    page.get_by_role("button", name="Resign").click()
    page.keyboard.press("Enter")
    page.get_by_role(
        "button", name=legal_moves(before := cells(page))[0], exact=False
    ).first.click()
    wait_for_spawn(page, before)


def test_a_phone_fits_the_duel_and_one_swipe_is_one_move(site, new_page):
    page = new_page(**PHONE, reduced_motion="reduce")
    wire = Wire(page)
    duel = start(page, site)
    size = page.locator("html").evaluate("html => [html.scrollWidth, html.scrollHeight]")
    assert size == [360, 640]
    assert page.locator("#you-board").bounding_box()["width"] >= 300

    before = cells(page)
    # From the score, well away from the board.
    Fingers(page).swipe(legal_moves(before)[0], (150, 150), steps=11, pixels=88)
    wait_for_spawn(page, before)
    assert page.evaluate("document.getAnimations().length") == 0
    assert wire.moves_sent == 1  # Any key that had waited would have left with that spawn.
    assert (stored_board(duel).round, page.evaluate("scrollY")) == (1, 0)


def test_play_goes_on_after_a_reload_a_second_tab_and_a_restart(site, page):
    wire = Wire(page)
    duel = start(page, site)
    play(page, 3)
    wire.holding = True
    press(page, legal_moves(before := cells(page))[0])
    wire.holding = False
    page.reload()  # The move never left the page.
    wait_for_spawn(page, before)
    assert stored_board(duel).round == 4

    second = page.context.new_page()
    second.goto(page.url)
    opened_duel(second)
    play(second, 2)
    expect(page.locator("#moves-left")).to_have_text("2,042 moves left")

    site.kill("web")
    press(second, legal_moves(before := cells(second))[0])
    expect(second.locator("#note")).to_contain_text("Connection lost")
    site.start("web")
    wait_for_spawn(second, before)
    play(second, 1)
    assert stored_board(duel).round == 8
    assert drawn_cells(second) == stored_board(duel).cells


def test_play_goes_on_over_http_where_sockets_are_blocked(site, page):
    page.route_web_socket("**/ws/**", lambda socket: socket.close())
    duel = start(page, site)
    play(page, 5)
    expect(page.locator("#note")).to_contain_text("blocks live connections")
    assert stored_board(duel).round == 5


def test_three_browsers_play_a_friend_duel_to_its_end_with_a_spectator(site, new_page):
    ada, bo, spectator = new_page(), new_page(**PHONE), new_page()
    duel = start(ada, site, "Challenge a friend", "Short")
    bo.goto(ada.get_by_label("Challenge link").input_value())
    bo.get_by_role("button", name="Accept the challenge").click()
    opened_duel(bo)
    expect(ada.locator("#opponent-tag")).to_have_text("here")
    for page, state in ((ada, "once your friend agrees"), (bo, "It is listed")):
        page.get_by_role("button", name="Share").click()
        page.get_by_role("radio", name="Listed Also").check()
        expect(page.locator("#share-state")).to_contain_text(state)
        page.keyboard.press("Escape")
    play(ada, 12)
    play(bo, 5, turn=1)

    spectator.goto(f"{site.url}/watch")
    spectator.locator(".duel-card").click()
    expect(ada.locator("#watching")).to_have_text("1 watching")
    expect(spectator.locator("#moves-left")).to_have_text("251 moves left")
    assert cells(spectator) == cells(bo, "opponent") != cells(ada)

    play(ada)
    play(bo, turn=1)
    for page in (ada, bo, spectator):
        expect(page.locator("#result")).to_be_visible()
        expect(page.locator("#result-note")).to_have_text("The result is saved.")
    assert (cells(spectator), cells(spectator, "opponent")) == (cells(ada), cells(bo))

    with ada.expect_navigation():
        ada.get_by_role("button", name="Rematch").click()
    with bo.expect_navigation():
        bo.get_by_role("button", name="Join the rematch").click()
    assert opened_duel(bo) == opened_duel(ada) != duel
    expect(ada.locator("#waiting")).to_be_hidden()


def test_when_a_friend_resigns_the_winner_can_finish_at_once(site, new_page):
    page = new_page(**PHONE)
    duel = start(page, site, "Challenge a friend")
    bo = person("W" * 32)
    join(duel.id, bo, duel.invite)
    resign(duel.id, bo)
    expect(page.locator("#note")).to_contain_text("resigned. Play on if you like")
    assert page.locator("html").evaluate("html => [html.scrollWidth, html.scrollHeight]") == [
        360,
        640,
    ]
    page.get_by_role("button", name="Take the win").click()
    page.get_by_role("button", name="Yes, take the win").click()
    expect(page.locator("#result-title")).to_have_text("You win!")
    expect(page.locator("#result-verdict")).to_contain_text(bo.name)
    expect(page.locator("#you-stamp")).to_have_text("Took the win")
