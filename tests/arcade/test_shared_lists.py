"""The home page and Watch work their lists out once for everyone, and take things back at once."""

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from arcade.accounts.models import HiddenPlayer
from duels.viewing import presence
from leaderboards.scores import standings
from tests.duels.players import Browser, person
from tests.leaderboards.results import add_result

pytestmark = pytest.mark.usefixtures("db", "jev")

REFRESH = {"X-Live-Parts": "only"}


def read(path, headers=None):
    with CaptureQueriesContext(connection) as queries:
        return Client().get(path, headers=headers).text, len(queries)


def listed_duel(player):
    browser = Browser(player)
    browser.start()
    browser.post("share", visibility="listed")
    return browser


def ban(player):
    player.is_active = False
    player.save()


def hide(player):
    HiddenPlayer.objects.create(player=player, reason="A test")


def test_after_a_result_only_the_first_home_page_reads_the_boards():
    add_result(person("Ada"), 1234)
    assert "1,234" in read("/")[0]
    add_result(person("Bo"), 5678)
    (first, reading), (second, sharing) = read("/", REFRESH), read("/", REFRESH)
    assert ("5,678" in first, first == second, reading > sharing == 1) == (True, True, True)


def test_watch_shares_its_cards_and_puts_the_most_watched_first():
    _, bo, _ = (listed_duel(person(name)) for name in ("Ada", "Bo", "Cy"))
    presence.count_spectators(bo.duel["id"], "a process", 7)
    (first, reading), (second, sharing) = read("/watch"), read("/watch")
    assert first.index(">Bo<") < first.index("7 watching") < first.index(">Ada<")
    assert (first == second, reading > sharing == 3) == (True, True)


@pytest.mark.parametrize("take_back", [ban, hide, standings.withdraw])
def test_a_result_that_is_taken_back_goes_at_once(take_back):
    add_result(ada := person("Ada"), 1234)
    assert "1,234" in read("/")[0]
    take_back(ada)
    assert "1,234" not in read("/")[0] + read("/", REFRESH)[0]


@pytest.mark.parametrize("take_back", [ban, hide, "link", "private"])
def test_a_duel_that_is_taken_back_goes_at_once(take_back):
    ada = listed_duel(person("Ada"))
    assert all(ada.duel["id"] in read(path)[0] for path in ("/", "/watch"))
    if callable(take_back):
        take_back(ada.player)
    else:
        ada.post("share", visibility=take_back)
    assert ada.duel["id"] not in read("/")[0] + read("/watch")[0]
