import re
from datetime import timedelta

import pytest
from django.test import Client

from arcade.accounts.models import HiddenPlayer
from duels import tasks
from duels.game.record import verifier
from duels.game.rules.formats import CLASSIC
from duels.heats import drawing, keys
from duels.models import Duel, Heat, Seat, end_of, today
from leaderboards.models import Result
from tests.agents.client import Agent
from tests.discord.flows import launch_link
from tests.duels.players import Browser, person
from tests.standins.discord import ADA, GUILD

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada(pass_days):
    browser = Browser(person())
    browser.start(daily="today")
    return browser


def test_everyone_gets_one_seed_with_one_commitment(ada):
    other = Browser(person("Bo")).start(daily=today().isoformat())
    assert other["opponent"] is None
    assert other["commitment"] == ada.duel["commitment"] == Heat.objects.get().commitment
    assert len({duel.seed for duel in Duel.objects.all()}) == 1


def test_only_the_first_attempt_counts(ada):
    first = ada.duel["id"]
    assert ada.start(daily="today")["id"] == first
    moves = ada.finish()["you"]["round"]
    assert ada.start(daily="today")["counts_on"] is None
    ada.climb()
    ada.finish()
    page = ada.client.get("/daily").context
    assert [(row.rank, str(row.finish.duel_id)) for row in page["board"].rows] == [(1, first)]
    assert f"in {moves} moves" in page["share_text"]
    assert not Result.objects.exists()


def test_the_board_is_in_the_formats_order_and_equals_share_a_rank(ada):
    ada.climb(30)
    playing = Browser(person("Eve"))
    playing.start(daily="today")
    for name, moves in (("Bo", 10), ("Cy", 30), ("Di", 256)):
        other = Browser(person(name))
        other.start(daily="today")
        other.climb(moves)
        other.post("resign")
        other.finish()
    ada.post("resign")
    ada.finish()

    def board(part="board"):
        return Client().get("/daily").context[part]

    assert [(row.rank, row.finish.player.name) for row in board().rows] == [
        *[(1, "Di"), (2, "Cy"), (2, "Ada"), (4, "Bo")]
    ]
    assert [seat.player.name for seat in board("playing")] == ["Eve"]
    for hidden in (board().rows[0].finish.player, playing.player):
        HiddenPlayer.objects.create(player=hidden, reason="A test")
    assert ([row.rank for row in board().rows], board("playing")) == ([1, 1, 3], [])


def test_a_servers_board_has_its_members_and_is_theirs_to_see(discord):
    ada, bo = Browser(person("Ada", ADA["id"])), Browser(person("Bo"))
    ada.client.get(launch_link(discord))
    for player in (ada, bo):
        player.start(daily="today")
        player.finish()
    rows = ada.client.get(f"/daily?server={GUILD}").context["board"].rows
    assert [row.finish.player.name for row in rows] == ["Ada"]
    assert bo.client.get(f"/daily?server={GUILD}").status_code == 404


@pytest.mark.usefixtures("dailies_to_8192")
def test_the_share_text_has_the_number_and_the_climb_and_no_tile(ada, pass_days):
    ada.finish()
    pass_days(1)
    ada.start(daily="today")
    moves = ada.climb(40)["you"]["round"]
    ada.post("resign")
    score = ada.finish()["you"]["score"]
    text = ada.client.get(f"{ada.path}/achievements").json()["share_text"]
    title, result, climb, streak, link = text.splitlines()
    assert title == "Tile Arcade daily #2: the race to 8192"
    assert result == f"{score:,} points in {moves} moves"
    assert re.fullmatch("[🟩🟨🟥]{3}🏳️", climb)
    assert (streak, link) == ("🔥 2 days in a row", "http://127.0.0.1:8787/daily")


def test_an_older_sites_daily_becomes_a_summit_on_the_day_after_its_upgrade(pass_days):
    long_ago = today() - timedelta(9)
    Heat.objects.create(day=long_ago, **drawing.draw(CLASSIC, long_ago))
    keys.check_seed_key()
    ada = Browser(person())
    assert ada.send("/api/v1/duels", daily=str(today() + timedelta(1))).status_code == 422
    assert (ada.start(daily="today")["format"], ada.finish()["visibility"]) == ("classic", "listed")
    pass_days(1)
    assert ada.start(daily="today", moves=2048)["format"] == "summit"
    ada.finish()
    page = ada.client.get("/daily").context
    assert (page["number"], page["streak"]) == (1, 2)
    yesterday = today() - timedelta(1)
    assert ada.client.get(f"/daily/{yesterday}").context["board"].rows[0].finish.score
    first = Duel.objects.get(day=yesterday)  # Its journal has the engine, and no page does.
    shown = ada.client.get(f"/api/v1/duels/{first.id}").json()
    assert (first.machine, shown["opponent"], shown["outcome"]) == ("engine", None, None)
    assert shown["verdict"]["text"].endswith("That came 1st of 1 that day.")
    assert not re.search("Engine|Won|Lost", ada.client.get("/players/me").text)
    assert ada.start(daily=str(yesterday))["format"] == "classic"
    assert ada.finish()["verified"]
    assert verifier.verify(ada.bundle()).match.is_alone


def test_a_heat_has_a_field_in_place_of_a_rival(ada):
    others = {name: Browser(person(name)) for name in ("Bo", "Cy", "Hidden", "Fun")}
    for moves, other in enumerate(others.values(), start=4):
        other.start(daily="today")
        other.climb(moves)
    HiddenPlayer.objects.create(player=others["Hidden"].player, reason="A test")
    for name in ("Cy", "Fun"):
        others[name].post("resign")
        others[name].finish()
    others["Fun"].start(daily="today")
    assert not ada.climb(2)["can_stop"]
    assert "racing many players" in ada.post("stop").json()["message"]

    field = ada.client.get(f"{ada.path}/field").json()
    assert [(each["name"], each["moves"]) for each in field["climbers"]] == [("Bo", 4), ("Ada", 2)]
    assert sorted(each["name"] for each in field["leaders"]) == ["Cy", "Fun"]
    assert (field["climbing"], field["finished"]) == (2, 2)
    assert others["Bo"].client.get(f"{ada.path}/field").status_code == 404
    assert not Seat.objects.filter(number=1).exists()


def test_yesterdays_place_is_on_the_home_page(ada, pass_days):
    ada.finish()
    ada.client.post("/api/v1/results/seen", {"duels": [ada.duel["id"]]}, "application/json")
    pass_days(1)
    assert re.search("You made .* That came 1st of 1 that day.", ada.client.get("/").text)
    pass_days(1)
    assert "You made" not in ada.client.get("/").text


def test_nothing_opens_until_the_day_is_over(ada, pass_days):
    ada.post("share")
    ada.finish()
    seed, replay_page = Duel.objects.get().seed.hex(), f"/duels/{ada.duel['id']}/replay"
    assert seed not in str(list(Duel.objects.values()))
    assert seed not in ada.client.get("/daily").text
    assert Client().get(ada.path).status_code == 404
    for path in (f"{ada.path}/bundle", f"{ada.path}/journal", replay_page):
        assert ada.client.get(path).status_code == 403
    for path in ("/", "/watch", "/daily", ada.player.get_absolute_url()):
        assert ada.duel["id"] not in Client().get(path).text

    pass_days(0.5)
    assert ada.bundle()["seed"] == seed
    assert Client().get(replay_page).status_code == 200
    assert verifier.verify(ada.bundle()).verified


def test_an_attempt_ends_with_its_day(ada, pass_days):
    assert Duel.objects.get().deadlines[0] == end_of(today())
    pass_days(0.5)
    assert ada.post("moves", round=0, direction="up").json()["error"] == "not_playing"
    assert ada.bundle()["seed"] is None
    tasks.sweep()
    assert ada.look()["status"] == "expired"


def test_guests_and_agents_play_past_days_only(pass_days):
    guest, agent = Browser(), Browser()
    agent.client = Agent().client
    for browser in (guest, agent):
        assert browser.send("/api/v1/duels", daily="today").status_code == 403
        assert browser.send("/api/v1/duels", daily=str(today() + timedelta(1))).status_code == 422
        assert browser.start(daily=str(today() - timedelta(1)))["counts_on"] is None
    assert guest.client.get(f"/daily/{today() + timedelta(1)}").status_code == 422
    assert guest.finish()["verified"]


def test_a_streak_counts_days_in_a_row(ada, pass_days):
    def streak():
        return ada.client.get("/daily").context["streak"]

    ada.finish()
    pass_days(1)
    assert streak() == 1
    ada.start(daily="today")
    ada.finish()
    assert streak() == 2
    pass_days(2)
    assert streak() == 0


def test_only_ended_duels_of_past_days_have_their_seeds_put_in_the_clear(ada, pass_days):
    def in_the_clear():
        tasks.reveal_past_dailies()
        return {str(duel.id): duel.seed for duel in Duel.objects.filter(sealed_seed="")}

    ada.post("resign")
    Browser(person("Bo")).start(daily="today")
    Heat.objects.update(erased_players=["a mark"])
    seed = Duel.objects.get(pk=ada.duel["id"]).seed
    assert (in_the_clear(), Heat.objects.get().erased_players) == ({}, ["a mark"])

    pass_days(1)
    assert (in_the_clear(), Heat.objects.get().erased_players) == ({ada.duel["id"]: seed}, [])
