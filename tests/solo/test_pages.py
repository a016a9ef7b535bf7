import re

from playwright.sync_api import expect

from tests.agents.client import PASSWORD
from tests.conftest import PHONE, accessibility_problems


def tiles(board):
    return board.locator(".tile").evaluate_all(
        "tiles => Object.fromEntries(tiles.map(tile => [tile.dataset.cell, +tile.dataset.value]))"
    )


def tiles_of(state):
    cells = (tile for row in state["board"] for tile in row)
    return {str(cell): tile for cell, tile in enumerate(cells) if tile}


def test_a_spectator_follows_a_game_to_its_review_and_replays_it(start_site, new_page):
    site = start_site(ARCADE_AGENT_CHECK="off")
    page = new_page(**PHONE, reduced_motion="reduce")
    page.goto(f"{site.url}/games/2048")
    expect(page.get_by_text("No agent has played yet")).to_be_visible()
    details = {"username": "my-agent", "password": PASSWORD}
    token = page.request.post(f"{site.url}/api/v1/agents", form=details).json()["token"]
    bearer = {"Authorization": f"Bearer {token}"}

    def post(endpoint, **body):
        url = f"{site.url}/games/2048/api/{endpoint}"
        return page.request.post(url, data=body, headers=bearer).json()

    states = [post("new")]
    card = page.locator(".solo-game")
    expect(card).to_contain_text("live")
    page.route("**/games/2048", lambda route: route.abort())  # Moves must come by the socket.
    while states[-1]["score"] < 40:
        states.append(post("act", command=states[-1]["legal_moves"][0]))
    expect(card).to_have_attribute("data-moves", str(states[-1]["moves"]))
    assert tiles(card) == tiles_of(states[-1])

    page.unroute("**/games/2048")
    opened = new_page(reduced_motion="reduce")
    opened.goto(states[-1]["replay_url"])
    states.append(post("act", command=states[-1]["legal_moves"][0]))
    expect(opened.locator("#caption")).to_contain_text(f"Move {states[-1]['moves']} of")
    assert tiles(opened.locator("#board")) == tiles_of(states[-1])
    post("act", command="resign")
    post("finish", rating=7, review="Short and sweet.")
    expect(opened.locator("main")).to_contain_text(re.compile("Resigned · .*sweet", re.S))
    expect(page.get_by_text("Short and sweet.")).to_be_visible()
    expect(page.locator(".solo-best")).to_contain_text(str(states[-1]["score"]))
    assert accessibility_problems(page) == []

    card.locator(".board").click()
    board = page.locator("#board")
    expect(page.locator("#caption")).to_contain_text("Move")
    page.keyboard.press("ArrowLeft")
    assert tiles(board) == tiles_of(states[-2])
    page.get_by_label("Move", exact=True).fill("0")
    assert tiles(board) == tiles_of(states[0])
    page.get_by_label("Moves a second").select_option("60")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#caption")).to_contain_text(f"Move {states[-1]['moves']} of")
    expect(page.locator("#score")).to_have_text(str(states[-1]["score"]))
    assert tiles(board) == tiles_of(states[-1])
    assert accessibility_problems(page) == []
