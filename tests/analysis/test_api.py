"""The engine's opinion of a position. These hold for any good weights."""

import io
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Semaphore

import pytest
from PIL import Image

from arcade.base.pages import Overloaded
from duels.analysis import asking
from duels.game.rules import verse
from duels.game.rules.board import Direction, legal_moves, slide
from tests.agents.test_mcp_clients import Caller

pytestmark = [pytest.mark.django_db, pytest.mark.once]

API = "/api/v1/analysis"
CORNERED = "010212534621ba98"  # Only up takes 2048 out of its corner.
BLOCKED = "1212212112122121"


def test_each_legal_move_has_its_board_and_chance_and_a_blunder_its_reason(client):
    found, cells = client.get(API, {"board": CORNERED}).json(), verse.read_code(CORNERED)
    assert (found["goal"], found["is_beyond"]) == (4096, False)
    assert set(found["moves"]) == set(legal_moves(cells))
    for direction, move in found["moves"].items():
        assert (tuple(move["cells"]), move["gain"]) == slide(cells, Direction(direction))
        assert 0 <= move["chance"] <= 1
        assert move["points"] > 0
    assert found["best"] in ("left", "right")
    assert found["moves"]["up"]["reason"] == (
        "Up pulls 2048 out of its corner. Keep your largest tile in its corner."
    )

    address = f"https://2048verse.com/p/{CORNERED.upper()}"
    in_french = client.get(API, {"board": address, "language": "fr"}).json()
    assert in_french["board"] == CORNERED
    assert "coin" in in_french["moves"]["up"]["reason"]

    by_tool = Caller().use("analysis", board=CORNERED)
    assert by_tool["moves"]["up"].items() < found["moves"]["up"].items()


def test_a_blocked_board_has_no_move_and_the_largest_tiles_have_one(client):
    blocked = client.get(API, {"board": BLOCKED}).json()
    assert (blocked["best"], blocked["moves"]) == (None, {})
    largest = client.get(API, {"board": "000000001100hgfe"}).json()
    assert largest["is_beyond"]
    assert all(move["chance"] is move["points"] is None for move in largest["moves"].values())
    assert largest["best"] in largest["moves"]


@pytest.mark.parametrize(
    ("code", "cause", "words"),
    [
        ("123", "code_length", "this has 3."),
        ("11000000000078<i", "code_character", "only 0 to 9"),
        ("17619842cb53", "size", "The engine knows only 4×4"),
        ("0" * 16, "no_tiles", "no tiles"),
        ("hh" + "0" * 14, "unreachable", "so many large tiles"),
    ],
)
def test_a_bad_code_is_explained_and_still_gets_the_page(client, code, cause, words):
    refused = client.get(API, {"board": code})
    assert refused.status_code == 422
    assert (refused.json()["error"], refused.json()["cause"]) == ("bad_board", cause)
    page = client.get("/analysis", {"board": code})
    assert page.status_code == 200
    assert words in page.text
    assert "og:image" not in page.text
    assert client.get("/analysis/picture.png", {"board": code}).status_code == 422


def test_a_link_unfurls_with_its_picture(client):
    path = "/analysis/picture.png?board=000000001100hgfe"
    page = client.get("/analysis?board=000000001100HGFE&language=zh-hans")
    assert f'{path}&amp;language=zh-hans">' in page.text
    assert Image.open(io.BytesIO(client.get(path).content)).size == (1200, 630)


def test_requests_cannot_pile_up_behind_a_busy_pool_nor_one_caller_take_every_place(monkeypatch):
    arrived, is_free = Semaphore(0), Event()

    def wait(cells):
        arrived.release()
        assert is_free.wait(30)
        return {}

    monkeypatch.setattr(asking, "_analysed", wait)
    with ThreadPoolExecutor(asking.MOST_WAITING) as threads:

        def join(address):
            threads.submit(asking.answer, CORNERED, None, address)
            assert arrived.acquire(timeout=30)

        for _ in range(asking.MOST_WAITING_OF_ONE):
            join("greedy")
        with pytest.raises(Overloaded):
            asking.answer(CORNERED, None, "greedy")
        for number in range(asking.MOST_WAITING - asking.MOST_WAITING_OF_ONE):
            join(f"other {number}")
        with pytest.raises(Overloaded):
            asking.answer(CORNERED, None, "late")
        is_free.set()
    assert asking.answer(CORNERED, None, "greedy") == {"board": CORNERED}
