"""What changes a rating, what never does, and who is on its board."""

import json
import re
from datetime import timedelta
from io import StringIO
from unittest.mock import Mock

import pytest
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from arcade.accounts.models import HiddenPlayer, Player
from arcade.discord.models import Channel, Server
from arcade.operations import erasure, own_account, retention
from arcade.operations.models import RetentionRun
from duels import tasks
from duels.game.minds import engine
from duels.game.rules.formats import SUMMIT
from duels.models import Duel, Seat
from duels.personal import hand_over
from leaderboards.models import Pool, RatedDuel, Rating
from leaderboards.ratings import boards as rating_boards
from leaderboards.ratings.glicko import Strength
from leaderboards.tasks import rebuild_refunded_ratings, sweep_ratings_board
from tests.duels.players import Browser, agent, join_server, person
from tests.leaderboards.rated import establish, rated_duel, record

pytestmark = pytest.mark.django_db

NEW = {"value": 1500, "deviation": 350, "duels": 0, "provisional": True}
BOARD = "/api/v1/leaderboards/ratings"


@pytest.fixture
def ada():
    return Browser(person("Ada"))


@pytest.fixture
def bo():
    return Browser(person("Bo"))


def rating(browser):
    rebuild_refunded_ratings()
    return browser.client.get("/api/v1/me").json()["rating"]


def achievements(browser):
    return browser.client.get(f"{browser.path}/achievements").json()


def names(client=None, **query):
    page = (client or Client()).get(BOARD, query).json()
    assert page["next"] or page["players"] == len(page["rows"]) or query.get("start")
    return [row["name"] for row in page["rows"]]


def rebuild():
    call_command("rebuild_ratings", stdout=(said := StringIO()))
    return said.getvalue()


def test_a_duel_is_rated_once_and_only_when_verified(ada):
    ada.start("anyone")
    ada.post("resign")
    assert (ada.finish(verify=False)["status"], rating(ada)) == ("finished", NEW)
    for _ in range(2):
        tasks.verify_duel(ada.duel["id"])
        assert rating(ada) == {"value": 1325, "deviation": 247, "duels": 1, "provisional": True}
    assert achievements(ada)["rating"] == {"value": 1325, "change": -175, "provisional": True}


def test_a_journal_that_fails_an_outage_and_an_invited_duel_rate_nobody(ada, bo):
    for spoil in (
        lambda: Duel.objects.update(commitment="0" * 64),
        lambda: Seat.objects.update(interrupted=True),
    ):
        ada.start("anyone")
        ada.post("resign")
        spoil()
        ada.finish()
    assert achievements(ada)["is_void"]
    bo.join(ada.start("friend", format="summit"))
    ada.finish()
    assert bo.finish()["verified"]
    assert rating(ada) == rating(bo) == NEW


def test_the_engine_has_a_fixed_rating_in_every_pool():
    for player in (Browser(), agent()):
        player.start("anyone")
        player.post("resign")
        level = engine.LADDERS[SUMMIT][player.finish()["opponent"]["level"]]
        expected = Strength().after([(Strength(level.rating, 30), 0)])
        assert rating(player)["value"] == round(expected.value)
    assert Client().get("/api/v1/me").status_code == 401


def test_signing_in_carries_neither_a_guests_rating_nor_their_run_under_way(ada):
    record(guest := Browser())
    assert guest.start("anyone")["rated"]
    hand_over(Duel.objects.get(pk=guest.duel["id"]).player_in(0), ada.player)
    ada.duel = guest.duel
    assert (ada.look()["rated"], ada.duel["verdict"]["text"]) == (
        False,
        "Your move. Not rated for this account: it was begun as a guest.",
    )
    assert ada.finish()["verified"]
    assert rating(ada) == NEW


def test_ratings_outlive_retention_and_erasure_and_are_rebuilt_the_same(ada, bo):
    rated_duel(ada, bo)
    rated_duel(bo, Browser(person("Cy")))
    before = rating(bo)
    retention.work(RetentionRun.objects.create(started_by="a test", days={"practice_duels": 0}).pk)
    assert not Duel.objects.exists()
    erasure.erase(ada.player, ada.player.discord_id, by="a test")
    assert rating(bo) == before
    assert rebuild() == "Ratings rebuilt: 2. Of those, changed: 0.\n"
    Rating.objects.all().delete()
    assert "changed: 2" in rebuild()
    assert rating(bo) == before


def test_hiding_a_player_gives_recent_losers_their_points_back(ada, bo):
    long_ago = Browser(person("Cy"))
    rated_duel(ada, long_ago)
    RatedDuel.objects.update(rated_at=timezone.now() - timedelta(days=31))
    rated_duel(ada, bo)
    lost, lost_long_ago = rating(bo), rating(long_ago)

    hiding = HiddenPlayer.objects.create(player=ada.player, reason="A test")
    refunded = lost | {"value": 1500}
    assert (rating(bo), rating(long_ago)) == (refunded, lost_long_ago)
    assert "no longer counts" in bo.client.get("/").text
    hiding.delete()
    assert rating(bo) == lost

    HiddenPlayer.objects.create(player=ada.player, reason="A test")
    erasure.erase(ada.player, ada.player.discord_id, by="a test")
    rebuild()
    assert rating(bo) == refunded


def test_a_loss_to_a_player_hidden_in_mid_duel_costs_nothing(ada, bo):
    record(ada)
    bo.start("anyone")
    HiddenPlayer.objects.create(player=ada.player, reason="A test")
    bo.post("resign")
    assert bo.finish()["outcome"] == "loss"
    assert (rating(bo)["value"], rating(bo)["duels"]) == (1500, 1)


def test_a_result_waits_on_the_home_page_until_it_is_seen(ada, bo):
    duel_id = rated_duel(ada, bo)
    assert f"{achievements(bo)['rating']['change']:+}" in bo.client.get("/").text
    assert [duel_id in side.client.get("/").text for side in (ada, bo)] == [True, True]
    ada.send("/api/v1/results/seen", duels=[duel_id])
    assert [duel_id in side.client.get("/").text for side in (ada, bo)] == [False, True]


def test_the_board_lists_only_the_established_active_and_visible(ada, bo, monkeypatch):
    rated_duel(ada, bo)
    cy, di, ed, flo = (
        establish(person(name), near)
        for name, near in (("Cy", 1700), ("Di", 1600), ("Ed", 1500), ("Flo", 1400))
    )
    establish(person("Idle"), 1500, at=timezone.now() - timedelta(days=31))
    establish(agent().player, 1500)
    establish(Player.objects.create(username="guest:1", name="Guest", kind="guest"), 1500)
    assert (names(), names(pool="agents")) == (["Cy", "Di", "Ed", "Flo"], ["bot"])
    assert Client().get(BOARD, {"pool": "guests"}).status_code == 422

    hiding = HiddenPlayer.objects.create(player=cy, reason="A test")
    di.is_active = False
    di.save()
    erasure.erase(ed, ed.discord_id, by="a test")
    assert names() == ["Flo"]
    hiding.delete()
    Rating.objects.filter(player=flo).update(played_at=timezone.now() - timedelta(days=30))
    sweep_ratings_board()
    assert names() == ["Cy"]
    Pool.objects.update(tally={})
    rebuild()
    assert names() == ["Cy", "Flo"]


def test_pages_share_ranks_and_show_each_engine_level_once():
    nears = [1900, 1700, 1700, 1700, 1450, 1300, 1100]
    players = [establish(person(), near) for near in nears]
    pages = [rating_boards.read_page("people", viewer=players[-1], size=2)]
    while start := pages[-1].later:
        pages.append(rating_boards.read_page("people", start=start, size=2))
    assert [row.rank for page in pages for row in page.rows] == [1, 2, 2, 2, 5, 6, 7]
    assert (pages[0].own.rank, pages[2].earlier) == (7, pages[0].later)
    levels = [mark.level for page in pages for mark in page.landmarks]
    assert levels == list(engine.LADDERS[SUMMIT])[::-1]
    points = [line.points for page in pages for line in page.lines if line != page.own]
    assert points == sorted(points, reverse=True)


def test_a_servers_board_is_of_its_members_and_for_them(ada, bo):
    server = Server.objects.create(id="7")
    for channel in ("70", "71"):
        ada.player.memberships.create(channel=Channel.objects.create(id=channel, server=server))
    establish(ada.player, 1400)
    establish(bo.player, 1700)
    page = ada.client.get(BOARD, {"scope": "server/7"}).json()
    assert (page["players"], page["rows"], page["you"]["rank"]) == (1, [page["you"]], 1)
    assert bo.client.get(BOARD, {"scope": "server/7"}).status_code == 404
    assert 'id="you"' in ada.client.get("/leaderboards/ratings?scope=server/7").text


def test_staff_see_who_keeps_meeting_the_same_account(admin_client, ada, bo):
    line = dict.fromkeys(("rival_value", "rival_deviation", "value_before", "value_after"), 0)
    for rival, outcomes in ((bo.player, ["win"] * 5 + ["loss"]), (person("Seldom"), ["win"] * 4)):
        for outcome in outcomes:
            ada.player.rated_duels.create(
                rival=rival, outcome=outcome, rated_at=timezone.now(), **line
            )
    page = admin_client.get("/admin/leaderboards/rivalry/")
    [row] = page.context["cl"].result_list
    assert (row.player, row.rival, row.met, row.wins) == (ada.player, bo.player, 6, 5)
    assert "60%" in page.text


def test_a_win_offers_the_next_level_and_a_score_its_rank(ada):
    ada.start("engine", level="easy", moves=256)
    assert achievements(ada)["error"] == "still_playing"
    score = ada.finish()["you"]["score"]
    done = achievements(ada)
    assert done["best"] == {"value": score, "unit": "points", "is_new": True}
    assert (done["rank"]["rank"], done["rating"]) == (1, None)
    assert Client().get(f"{ada.path}/achievements").status_code == 403

    ada.start("engine", level="easy", format="summit")
    ada.climb()
    won = ada.finish()["outcome"] == "win"
    terms = achievements(ada)["next"]
    assert bool(terms) == won
    if won:
        assert ada.start(**terms)["opponent"]["level"] == list(engine.LADDERS[SUMMIT])[1]


def test_a_profile_shows_the_rating_to_those_who_may_see_it_and_the_record_to_a_rival(ada, bo):
    rated_duel(ada, bo)
    ada.join(bo.start("friend"))
    for side in (ada, bo):
        side.post("resign")
    path = ada.player.get_absolute_url()
    assert "oldest first: 1500, 1675" in (page := Client().get(path).text)
    assert "1675?" in page
    assert "Bo" not in re.findall(r"\w+", page)
    assert "you have won 1 and lost 0" in bo.client.get(path).text
    join_server("1", ada.player, bo.player)  # Now he may know whose recording he raced.
    assert "you have won 1 and lost 1" in bo.client.get(path).text

    HiddenPlayer.objects.create(player=ada.player, reason="A test")
    assert ["1675" in client.get(path).text for client in (Client(), ada.client)] == [False, True]


def test_a_challenge_is_between_people_and_is_made_once(ada, bo):
    path = f"/api/v1/players/{bo.player.pk}/challenge"
    assert ada.send(path).json()["id"] == ada.send(path).json()["id"]
    assert (ada.duel["format"], ada.duel["pairing"]) == ("summit", None)
    assert bo.client.get("/").text.count("challenges you") == 1
    assert [other.send(path).status_code for other in (bo, Browser(), agent())] == [403] * 3
    assert ada.send("/api/v1/players/999999/challenge").status_code == 404


def test_two_who_challenge_each_other_get_one_duel(ada, bo):
    made = ada.send(f"/api/v1/players/{bo.player.pk}/challenge").json()
    assert "They challenge you" in bo.client.get(ada.player.get_absolute_url()).text
    met = bo.send(f"/api/v1/players/{ada.player.pk}/challenge").json()
    assert (met["id"], met["status"], Duel.objects.count()) == (made["id"], "active", 1)
    assert bo.post("decline").json()["message"] == "You have already accepted this challenge."
    assert ada.post("decline").status_code == 404


def test_the_ledger_is_in_a_players_own_data(ada, bo):
    rated_duel(ada, bo)
    files = dict(own_account.files_of(ada.player, Mock(through=lambda *_: [])))
    [line] = json.loads("".join(files["ratings.json"]))
    assert (line["outcome"], round(line["value_after"])) == ("win", 1675)
