"""A recording is of a private run, and the race against it is the racer's."""

from importlib import import_module
from unittest.mock import Mock

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from arcade.accounts import sanctions
from duels.models import Duel, Seat
from duels.review import picture
from duels.viewing.snapshots import snapshot
from leaderboards.models import Rating
from tests.duels.players import Browser, join_server, person
from tests.leaderboards.rated import record

pytestmark = pytest.mark.django_db
NAME = "Adalberta"


@pytest.fixture
def ada():
    record(ada := Browser(person(NAME)))
    Rating.objects.update(value=1668)
    return ada


@pytest.fixture
def bo(ada):
    (bo := Browser(person("Bo"))).start("anyone")
    bo.climb(3)
    bo.post("resign")
    bo.finish()
    return bo


def naming(client, ada, bo):
    """The pages and replies that tie the race to its recording's player."""
    page, hers = f"/duels/{bo.duel['id']}", ada.player.get_absolute_url()
    paths = ["/", "/watch", page, f"{page}/replay", bo.path, f"{bo.path}?brief=true"]
    paths += ["/api/v1/duels", bo.player.get_absolute_url()]
    texts = {path: client.get(path).text for path in paths}
    found = {path for path, text in texts.items() if NAME in text or f'"{hers}"' in text}
    profile = client.get(hers).text
    return found | ({hers} if page in profile or "Against them" in profile else set())


def test_a_stranger_sees_only_its_rating(ada, bo, monkeypatch):
    join_server("1", ada.player)
    join_server("2", bo.player)
    assert (bo.duel["opponent"]["name"], bo.duel["opponent"]["profile"]) == (
        "Rated 1650",
        None,
    )
    assert bo.duel["verdict"]["text"].startswith("The recording won with 8192")
    assert bo.post("share", visibility="listed").json()["visibility"] == "listed"
    assert naming(bo.client, ada, bo) == naming(Client(), ada, bo) == set()

    monkeypatch.setattr(picture, "draw", drawn := Mock(return_value=b""))
    Client().get(f"/duels/{bo.duel['id']}/picture.png")
    assert "Rated 1650" in str(drawn.call_args)
    assert NAME not in str(drawn.call_args)

    Duel.objects.filter(pk=bo.duel["id"]).delete()  # The ledger still knows whom he raced.
    assert "Against them" not in bo.client.get(ada.player.get_absolute_url()).text
    sanctions.hide(ada.player, "A test")
    home = bo.client.get("/").text
    assert "no longer counts for your rating" in home
    assert NAME not in home


def test_a_racer_from_the_same_server_sees_its_player(ada, bo, pass_days):
    join_server("1", ada.player, bo.player, cy := person("Cy"))
    assert len(naming(bo.client, ada, bo)) == 8  # All but Watch.
    bo.post("share", visibility="listed")
    assert naming(Client(), ada, bo) == naming(Browser(cy).client, ada, bo) == set()
    pass_days(91)
    assert naming(Browser(bo.player).client, ada, bo) == set()


def test_a_socket_asks_who_shares_a_server_only_once(ada, bo):
    duel = Duel.objects.with_players().get(pk=bo.duel["id"])
    with CaptureQueriesContext(connection) as queries:
        for _ in range(3):
            snapshot(duel, bo.player)
    assert sum("membership" in each["sql"] for each in queries) == 1


@pytest.mark.parametrize("visibility", ["link", "listed", "private"])
def test_only_the_racer_chooses_who_sees_the_race(ada, bo, visibility):
    refused = ada.client.post(f"{bo.path}/share", {"visibility": visibility}, "application/json")
    assert refused.status_code == 403
    assert Client().get(bo.path).status_code == 404
    assert ada.client.get(bo.path).json()["you"]["name"] == NAME


def test_it_is_said_wherever_a_seat_can_be_taken(ada):
    for path in ("/", "/play", "/leaderboards/ratings"):
        page = ada.client.get(path).text
        assert 'value="anyone"' in page
        assert "Only a racer from one of your Discord servers sees your name" in page
    assert "race a recording of your game" in Client().get("/privacy").text
    assert "could then tell that it was yours" in ada.client.get(f"/duels/{ada.duel['id']}").text


@pytest.mark.parametrize(("choice", "then"), [("link", "private"), ("listed", "link")])
def test_the_upgrade_gives_old_races_a_rating_and_closes_those_in_doubt(ada, bo, choice, then):
    bo.post("share", visibility=choice)
    Duel.objects.filter(pk=bo.duel["id"]).update(visibility="link")
    Seat.objects.update(rating=None)
    Rating.objects.update(value=2000)
    migration = import_module("leaderboards.migrations.0013_unnamed_recordings")
    migration.rate_recordings(apps, None)
    migration.close_races(apps, None)
    assert (bo.look()["opponent"]["name"], bo.duel["visibility"]) == ("Rated 1650", then)
