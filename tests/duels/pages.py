"""Plays the duel page as a person does."""

from playwright.sync_api import expect

from duels.game.minds import engine
from duels.game.rules import spawns
from duels.game.rules.board import legal_moves
from duels.game.rules.board import play as play_move
from duels.models import Duel
from tests.losing import worst_move

READ_BOARD = """(id) => {
  const rows = document.getElementById(id).ariaLabel.split(/Row \\d:/).slice(1).join();
  return rows.match(/\\d+|empty/g).map((tile) => Number(tile) || 0);
}"""


class Wire:
    """Stands between the page and its socket, and can hold back what the page sends."""

    def __init__(self, page):
        self.holding, self.held, self.moves_sent = False, [], 0
        page.route_web_socket("**/ws/duels/*", self.connect)

    def connect(self, socket):
        self.server = socket.connect_to_server()
        socket.on_message(self.carry)

    def carry(self, text):
        self.moves_sent += '"move"' in text
        (self.held.append if self.holding else self.server.send)(text)

    def release(self):
        self.holding = False
        for text in self.held:
            self.server.send(text)


def start(page, site, button="Play the engine", *choices):
    choose(page, site, button, *choices)
    return opened_duel(page)


def choose(page, site, button="Play the engine", *choices):
    """A score duel, unless a goal is among the choices. A level is given as "Easy" is."""
    opponents = {"Play Jev": "jev", "Challenge a friend": "friend", "Play anyone": "anyone"}
    page.goto(f"{site.url}/play#{opponents.get(button, 'engine')}")
    form = page.locator("form[data-starts]").filter(has=page.get_by_role("button", name=button))
    for choice in choices if button == "Play anyone" else ("Score duel", *choices):
        if choice in ("Easy", "Normal", "Hard", "Master"):
            form.get_by_role("combobox", name="Level").select_option(label=choice)
        else:
            form.get_by_label(choice, exact=choice != "Short").check()
    form.get_by_role("button", name=button).click()


def opened_duel(page):
    page.wait_for_url("**/duels/*")
    expect(page.locator("#you-board .tile").first).to_be_visible()
    return Duel.objects.get(pk=page.evaluate("location.pathname").split("/")[2])


def cells(page, side="you"):
    """The board as a screen reader is told it."""
    return tuple(page.evaluate(READ_BOARD, f"{side}-board"))


def drawn_cells(page, side="you"):
    """The board as its tiles show it, once they are at rest."""
    page.wait_for_function("() => !document.getAnimations().length")
    tiles = page.locator(f"#{side}-board .tile").evaluate_all(
        "tiles => tiles.map(({dataset}) => [Number(dataset.cell), Number(dataset.value)])"
    )
    assert len(tiles) == len(dict(tiles))
    return tuple(dict(tiles).get(cell, 0) for cell in range(16))


def wait_for_spawn(page, before):
    """A slide keeps the sum of the tiles, and a spawn adds to it."""
    grown = f"(sum) => ({READ_BOARD})('you-board').reduce((a, b) => a + b) > sum"
    page.wait_for_function(grown, arg=sum(before))


def press(page, direction):
    page.keyboard.press(f"Arrow{direction.capitalize()}")


def play(page, moves=2048, turn=0):
    for number in range(turn, turn + moves):
        legal = legal_moves(before := cells(page))
        if not legal or page.locator("#pad button").first.is_disabled():
            return
        press(page, worst_move(before) if moves == 2048 else legal[number % len(legal)])
        wait_for_spawn(page, before)


def stored_board(duel, seat=0):
    return Duel.objects.get(pk=duel.pk).match.seats[seat].board


def way_to_the_summit(duel):
    return way_to("summit", duel)


def way_to(ending, duel):
    """No level gets there on every seed, so this backs out of dead ends."""
    trail = [(duel.format.starting_board(duel.seed), [])]
    while True:
        board, directions = trail.pop()
        if duel.format.status_of(board) == ending:
            return directions
        values = engine.evaluate(board, "master", duel.rules)
        for direction in sorted(values, key=values.get):
            after, _ = play_move(board, direction, spawns.after_move(duel.seed, board.round))
            if duel.format.status_of(after) in ("playing", ending):
                trail.append((after, [*directions, direction]))
