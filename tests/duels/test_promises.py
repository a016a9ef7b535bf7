"""What a page says will happen does, and what has happened is said of the right person."""

import re
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.test import Client
from django.utils import timezone
from django.utils.html import strip_tags

from arcade.operations import erasure
from duels import tasks
from duels.game.rules.formats import BoardStatus
from duels.models import Duel
from duels.templatetags.duel_words import countdown
from leaderboards.scores import reading
from tests.duels.pages import way_to
from tests.duels.players import (
    Browser,
    join_server,
    on_known_tiles,
    person,
    run_machine,
    run_out_of_time,
)

pytestmark = pytest.mark.django_db
UPGRADE = import_module("duels.migrations.0018_fill_challenges_and_retries")


@pytest.fixture
def ada():
    return Browser(person("Ada"))


@pytest.fixture
def bo():
    return Browser(person("Bo"))


def words_of(client, path="/"):
    return " ".join(strip_tags(client.get(path).text.split("<main")[1]).split())


def race(ada, bo):
    """Ada makes 8192 in 129 moves, and Bo in 132 with more points."""
    with on_known_tiles():
        bo.join(ada.start("friend", format="summit"))
    ada.climb()
    bo.climb(level="harder")
    for each in (ada, bo):
        each.post("share", visibility="listed")
    return ada.finish()


@pytest.mark.parametrize("path", ["/", "/watch"])
def test_a_finished_races_card_says_who_won_and_by_what(ada, bo, path):
    assert race(ada, bo)["opponent"]["score"] > ada.duel["you"]["score"]
    card = re.search(r'class="duel-card".*?</a>', Client().get(path).text, re.DOTALL)[0]
    assert re.findall(r'class="figure">([^<]*?)\s*<', card) == ["129 moves", "132 moves"]
    assert 'verdict">Ada won by 3 moves' in card


def test_a_lists_label_names_whom_it_is_about(ada, bo):
    race(ada, bo)
    assert "vs Bo You won You won by 3 moves" in words_of(ada.client)
    assert "vs Ada You lost Ada won by 3 moves" in words_of(bo.client)
    hers = ada.player.get_absolute_url()
    assert "vs Bo Ada won Ada won by 3 moves" in words_of(Client(), hers)
    assert "Only listed duels show here" in words_of(Client(), hers)
    assert "and those that you played with them" in words_of(bo.client, hers)
    assert "vs you Ada won" in words_of(bo.client, hers)


@pytest.mark.parametrize("rival", ["friend", "engine"])
def test_one_who_cannot_be_caught_wins_by_walking_away(ada, bo, rival):
    with on_known_tiles():
        if rival == "friend":
            bo.join(ada.start("friend"))
            bo.finish(verify=False)
        else:
            ada.start(goal=8192, guide=True)
    while not ada.look()["can_stop"]:
        ada.climb(10)
        run_machine(ada.duel["id"])
    assert "cannot catch you" in ada.duel["verdict"]["text"]
    if rival == "friend":
        assert "it ends as your win in" in words_of(ada.client)
        assert "is a loss" not in words_of(ada.client)
    run_out_of_time(0)
    tasks.sweep()
    ended = ada.finish()
    assert (ended["outcome"], ended["you"]["status"], ended["verified"]) == ("win", "stopped", True)


@pytest.fixture
def refused(ada, jev):
    jev.mode = 401
    ada.start("jev", level="easy", moves=256)
    assert ada.finish(verify=False)["opponent"]["paused"]
    return ada


def test_a_refusal_is_on_home_and_is_retried_until_it_is_mended(refused, jev):
    home = refused.client.get("/").text
    assert "Jev is paused. TypeSafe turned" in home
    assert "The next try is in" in home
    assert refused.duel["verdict"]["text"].endswith("The site will try again by itself.")
    assert f'data-posts="{refused.path}/retry"' in home

    def try_again():
        Duel.objects.update(resumes_at=timezone.now())
        tasks.sweep()
        run_machine(refused.duel["id"])
        return Duel.objects.get()

    Duel.objects.update(played_at=timezone.now() - timedelta(days=6))
    assert timedelta(hours=2) < try_again().resumes_at - timezone.now() <= timedelta(hours=3)
    Duel.objects.update(played_at=timezone.now() - timedelta(days=8))
    assert try_again().resumes_at is None
    assert "Unless Jev is back within" in refused.client.get("/").text
    jev.mode = "ok"
    try_again()
    assert refused.finish()["published"]


def test_the_upgrade_retries_a_duel_that_was_left_paused(refused):
    Duel.objects.update(resumes_at=None)
    UPGRADE.retry_paused_duels(apps, None)
    tasks.sweep()
    assert refused.look()["opponent"]["paused"] is None


def test_a_duel_against_jev_says_where_it_counts(ada, jev):
    def counts():
        page = ada.client.get(f"/duels/{ada.start('jev')['id']}").text
        return re.search(r'id="counts" hidden>([^<]*)', page)[1]

    assert "start from /2048 to count for a channel" in counts()
    join_server("1", ada.player)
    assert "high scores of #games" in counts()
    assert "#games" not in Client().get(f"/duels/{ada.duel['id']}").text
    assert [*reading.scopes_open_to(ada.player).values()] == ["World", "Server of #games", "#games"]


def test_the_move_cap_is_shown_before_a_daily_starts(ada):
    assert "from your first move, and 256 moves" in words_of(ada.client, "/daily")


@pytest.mark.usefixtures("dailies_to_8192", "pass_days")
def test_a_daily_that_meets_the_cap_says_so(ada):
    with on_known_tiles():
        duel = Duel.objects.get(pk=ada.start(daily="today")["id"])
    ada.slide(way_to(BoardStatus.MOVE_CAP, duel))
    assert "in 256 moves. The board ran out of moves." in ada.finish()["verdict"]["text"]


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        (None, "The player who was challenged has deleted their account."),
        ("decline", "A deleted player declined the challenge."),
        ("join", "You won: a deleted player resigned."),
    ],
)
def test_a_rival_who_deletes_their_account_is_said_to_have(ada, bo, answer, verdict):
    ada.send(f"/api/v1/players/{bo.player.pk}/challenge")
    if answer:
        bo.client.post(f"{ada.path}/{answer}", {}, "application/json")
    erasure.erase(bo.player, bo.player.discord_id, by="a test")
    ended = ada.finish()
    assert (ended["verdict"]["text"], ended["can_rematch"]) == (verdict, False)
    assert ended["opponent"]["name"] == "a deleted player"
    assert "deleted their account" in ada.post("rematch").json()["message"]
    assert Duel.objects.count() == 1


def test_the_upgrade_knows_which_challenges_named_someone(ada, bo):
    ada.start("friend")
    named = ada.send(f"/api/v1/players/{bo.player.pk}/challenge").json()
    Duel.objects.update(by_name=False)
    UPGRADE.mark_named_challenges(apps, None)
    assert str(Duel.objects.get(by_name=True).pk) == named["id"]


def test_a_result_that_leaves_its_board_has_no_rank(ada):
    def rank_of(duel):
        return ada.client.get(f"/api/v1/duels/{duel['id']}/achievements").json()["rank"]

    first, second = (ada.start(level="easy", moves=256) and ada.finish() for _ in range(2))
    assert rank_of(second)["rank"] == 1
    ada.post("share", visibility="private")
    assert (rank_of(first)["rank"], rank_of(second)) == (1, None)


def test_a_countdown_ends_on_one_minute():
    soon = timezone.now() + timedelta(seconds=20)
    assert ">1\u00a0minute<" in countdown(soon)
