"""To whom the analysis board is closed, and for how long."""

from html import unescape

import numpy as np
import pytest

from duels.analysis import asking
from duels.game.rules import verse
from duels.game.rules.board import Direction, slide
from duels.models import today
from leaderboards.ratings.pairing.models import Recording
from tests.agents.test_mcp_clients import Caller
from tests.duels.players import Browser, on_known_tiles, person
from tests.leaderboards.evening import Evening
from tests.leaderboards.rated import record

pytestmark = pytest.mark.django_db

ANY = verse.read_code("110000000000789a")


@pytest.fixture(autouse=True)
def no_engine(monkeypatch):
    nothing = {"best": None, "goal": 4, "is_beyond": False, "moves": {}}
    monkeypatch.setattr(asking, "_analysed", lambda cells: nothing)


def ask(browser, cells=ANY):
    return browser.client.get("/api/v1/analysis", {"board": verse.write_code(cells)})


@pytest.mark.parametrize("under_way", ["rated_race", "daily", "heat"])
def test_it_is_closed_to_a_player_until_their_board_is_done(under_way, pass_days):
    ada = Browser(person())
    if under_way == "heat":
        evening = Evening(pass_days, heats=1)
        evening.join("", ada)
        evening.join("", Browser(person("Bo")))
        evening.begin()
        evening.enter(ada)
    else:
        ada.start(**{"daily": "today"} if under_way == "daily" else {"opponent": "anyone"})
    url = f"/duels/{ada.duel['id']}"

    refused, page = ask(ada), ada.client.get("/analysis")
    assert (refused.status_code, page.status_code) == (403, 403)
    wanted = {"error": "analysis_closed", "under_way": under_way, "url": url}
    assert refused.json().items() > wanted.items()
    assert refused.json()["message"] in unescape(page.text)
    assert f'href="{url}"' in page.text
    assert ask(Browser()).status_code == 200

    ada.post("resign")
    assert (ask(ada).status_code, ada.client.get("/analysis").status_code) == (200, 200)


def test_a_practice_run_of_an_earlier_daily_closes_nothing(pass_days):
    ada, day = Browser(person()), today()
    ada.start(daily="today")
    ada.post("resign")
    pass_days(1)
    ada.start(daily=str(day))
    assert ada.duel["status"] == "active"
    assert ask(ada).status_code == 200


def test_other_duels_close_nothing_nor_does_being_raced_as_a_recording():
    ada, bo = Browser(person()), Browser(person("Bo"))
    with on_known_tiles():
        record(ada, "master")
    assert Recording.objects.exists()
    bo.start("anyone")
    assert ask(ada, ada.start()["you"]["cells"]).status_code == 200


def test_a_counted_position_is_refused_however_it_is_turned_or_slid():
    ada = Browser(person())
    ada.start_counted()
    cells = tuple(ada.move(12)["you"]["cells"])
    for same in (cells, *(slide(cells, direction).cells for direction in Direction)):
        grid = np.reshape(same, (4, 4))
        for turned in (np.rot90(side, turns) for side in (grid, grid.T) for turns in range(4)):
            assert ask(ada, turned.ravel().tolist()).json()["under_way"] == "counted_game"
    assert (ask(ada).status_code, ada.client.get("/analysis").status_code) == (200, 200)
    assert ask(Browser(person("Bo")), cells).status_code == 200
    ada.post("resign")
    assert ask(ada, cells).status_code == 200


def test_an_agent_is_refused_in_the_same_way(settings):
    settings.ARCADE_AGENT_CHECK = False
    agent = Caller()
    duel = agent.use("duel_start", opponent="anyone")
    refused = agent.use("analysis", board=verse.write_code(ANY))
    assert (refused["under_way"], refused["url"]) == ("rated_race", f"/duels/{duel['id']}")
    assert ask(agent).json() == refused
