import json
import random
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arcade.accounts.models import HiddenPlayer
from duels import tasks
from duels.game.record import verifier
from duels.game.record.manifest import Opponent
from duels.models import Duel, Event
from leaderboards.models import Partition, Result
from leaderboards.scores import reading, standings
from tests.discord.flows import launch_link, send
from tests.duels.players import Browser, person, run_out_of_time
from tests.leaderboards.results import add_result
from tests.standins.discord import ADA

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada(short_lived_jev):
    browser = Browser(person())
    browser.start("jev", level="easy")
    return browser


def world(query=""):
    rows = Client().get(f"/api/v1/leaderboards/world?{query}").json()["rows"]
    return [(row["rank"], row["name"], row["score"]) for row in rows]


def test_a_ranked_duel_is_published_once_and_only_after_verification(ada):
    duel = ada.finish(verify=False)
    assert world() == []
    tasks.verify_duel(duel["id"])
    tasks.verify_duel(duel["id"])
    assert world("level=Easy") == [(1, "Ada", duel["you"]["score"])]
    assert world("level=hard") == world("level=easy&moves=256") == []
    types = [event["type"] for event in ada.bundle()["events"]]
    assert types[-3:] == ["duel_ended", "duel_verified", "duel_published"]
    assert verifier.verify(ada.bundle(), duel["head"]).published


def test_the_sweep_publishes_a_duel_whose_task_was_lost(ada):
    ada.finish(verify=False)
    Duel.objects.update(ended_at=timezone.now() - timedelta(minutes=1))
    tasks.sweep_unverified()
    assert len(world()) == 1


@pytest.mark.parametrize("ending", ["resign", "expire", "switch-to-practice"])
def test_a_resigned_expired_or_switched_duel_is_never_published(ada, ending):
    ada.move(30)
    if ending == "expire":
        run_out_of_time(seat=0)
        tasks.sweep()
    else:
        ada.post(ending)
    assert (ada.finish()["verified"], ada.duel["published"]) == (True, False)
    assert not Result.objects.exists()


@pytest.mark.once
@pytest.mark.parametrize("altered", ["event", "garbage", "dropped", "row"])
def test_a_duel_whose_stored_journal_was_altered_is_not_published(ada, altered):
    ada.finish(verify=False)
    move = Event.objects.filter(seat=0, round=20)
    if altered == "dropped":
        move.delete()
    elif altered == "row":
        state = Duel.objects.get().state
        state["seats"][0]["score"] = 99_999
        Duel.objects.update(state=state)
    else:
        event = json.loads(move.get().line)
        event["data"]["score"] += 4
        move.update(line=json.dumps(event) if altered == "event" else "{")
    tasks.verify_duel(ada.duel["id"])
    assert (ada.look()["verified"], world()) == (False, [])


def test_practice_has_boards_of_its_own_and_can_be_kept_off_them(client):
    def practice():
        return [row.player.name for row in client.get("/leaderboards").context["board"].rows]

    ada = Browser(person())
    assert "Counts on the high scores against the engine" in ada.client.get("/play").text
    ada.start(level="easy")
    ada.finish()
    assert (practice(), world()) == (["Ada"], [])
    assert "Ada" in client.get("/").text

    ada.client.post("/players/me/practice")
    assert practice() == []
    assert "Ada" not in client.get("/").text
    assert "Does not count" in ada.client.get("/play").text
    assert ada.start(level="easy")["counts_on"] is None
    ada.client.post("/players/me/practice", {"lists_practice": "on"})
    assert practice() == ["Ada"]


def test_a_new_model_starts_a_new_board_and_the_old_stays_browsable(jev, settings, client):
    old = add_result(person("Ada"), 500).partition
    settings.JEV_MODEL = "jev-2.0.0"
    add_result(person("Bo"), 100)
    assert world() == [(1, "Bo", 100)]
    assert world(f"partition={old.pk}") == [(1, "Ada", 500)]
    assert f"partition={old.pk}" in client.get("/leaderboards").text


def test_periods_take_each_players_best_within_them(jev):
    ada = person()
    add_result(ada, 900, at=timezone.now() - timedelta(days=40))
    add_result(ada, 300)
    add_result(ada, 200)
    assert world() == [(1, "Ada", 900)]
    assert world("period=month") == world("period=week") == [(1, "Ada", 300)]


def test_ranks_pages_and_own_rows_match_a_plain_count(jev):
    chance = random.Random(3)
    players = [person(f"P{number}") for number in range(23)]
    for _ in range(60):
        add_result(chance.choice(players), 4 * chance.randrange(12))
    for result in chance.sample(list(Result.objects.order_by("pk")), 15):
        Result.objects.filter(pk=result.pk).update(hidden_because="test")
        standings.refresh(result.player)
    players.pop().delete()

    best = {}
    for result in Result.objects.filter(hidden_because="").order_by("-score", "pk"):
        best.setdefault(result.player, result.score)
    expected = [(1 + sum(other > score for other in best.values()), p) for p, score in best.items()]

    partition, pages, start = Partition.objects.get(), [], None
    while not pages or (start := pages[-1].later) is not None:
        pages.append(reading.read_page(partition, start=start, size=4))
    assert [(row.rank, row.player) for page in pages for row in page.rows] == expected
    assert reading.read_page(partition, start=pages[2].earlier, size=4).rows == pages[1].rows
    assert pages[0].players == len(expected)
    for rank, player in expected:
        assert reading.read_page(partition, viewer=player, size=4).own.rank == rank


def test_a_page_takes_the_same_queries_however_many_play_and_shows_your_row(jev):
    ada = Browser(person())
    add_result(ada.player, 4)

    def visit():
        with CaptureQueriesContext(connection) as queries:
            response = ada.client.get("/leaderboards")
        return len(queries), response

    alone, _ = visit()
    for number in range(30):
        add_result(person(f"P{number}"), 100 + 4 * number)
    crowded, response = visit()
    assert crowded == alone
    assert 'data-rank="31"' in response.text


def test_staff_hide_a_result_or_a_player_with_a_reason_and_undo_it(jev, admin_client):
    ada = person()
    add_result(ada, 100)
    change = f"/admin/leaderboards/result/{add_result(ada, 900).pk}/change/"
    assert "500 ms a move" in admin_client.get(change).text
    admin_client.post(change, {"hidden_because": "A script played", "score": 1})
    assert world() == [(1, "Ada", 100)]
    admin_client.post(change, {"hidden_because": ""})
    assert world() == [(1, "Ada", 900)]

    hidden = "/admin/accounts/hiddenplayer/"
    admin_client.post(f"{hidden}add/", {"player": ada.pk, "reason": ""})
    assert world() != []
    admin_client.post(f"{hidden}add/", {"player": ada.pk, "reason": "Scripts"})
    assert world() == []
    assert admin_client.get("/watch").context["recent"] == []
    admin_client.post(f"{hidden}{HiddenPlayer.objects.get().pk}/delete/", {"post": "yes"})
    assert world() == [(1, "Ada", 900)]


@pytest.mark.parametrize(
    ("query", "page_status"),
    [
        ("level=master", 422),
        ("moves=7", 422),
        ("period=year", 404),
        ("start=x", 404),
        (f"partition={10**30}", 404),
    ],
)
def test_a_board_that_cannot_exist_is_refused(client, query, page_status):
    assert client.get(f"/api/v1/leaderboards/world?{query}").status_code == 422
    assert client.get(f"/leaderboards?ladder=ranked&{query}").status_code == page_status


def test_a_profile_shows_private_and_unfinished_duels_to_its_owner_alone(ada, client):
    ranked = ada.finish()
    private = ada.start(level="easy")
    url = ada.player.get_absolute_url()
    assert private["id"] in ada.client.get(url).text
    page = client.get(url)
    assert private["id"] not in page.text
    assert f"{ranked['id']}/replay" in page.text
    [record] = page.context["records"]
    assert (record["rival__source"], record["rival__level"], record["best"]) == (
        "jev",
        "easy",
        ranked["you"]["score"],
    )
    assert (record["wins"], record["losses"]) == (
        ranked["outcome"] == "win",
        ranked["outcome"] == "loss",
    )
    assert [bar["value"] for bar in page.context["progress"]["bars"]] == [ranked["you"]["score"]]


def test_a_first_sprint_shows_wherever_a_board_is_opened_without_a_choice(
    short_lived_jev, discord, client
):
    ada = Browser(person("Ada", ADA["id"]))
    ada.client.get(launch_link(discord))
    ada.start("jev", level="easy", moves=256)
    score = f"{ada.finish()['you']['score']:,}"
    assert [row.player for row in client.get("/").context["lists"]["top"]] == [ada.player]
    assert [row.player for row in client.get("/leaderboards").context["board"].rows] == [ada.player]
    assert score in send(discord, discord.command("2048-top")).json()["data"]["content"]
    assert client.get("/api/v1/leaderboards/world").json()["rows"] == []  # Full length, as before.

    own_row = ada.client.get(f"/duels/{ada.duel['id']}/board", follow=True)
    assert own_row.redirect_chain[-1][0].endswith("#you")
    assert 'id="you"' in own_row.text


def test_practice_shows_first_while_nobody_has_a_score_against_jev(jev, client):
    add_result(person(), 8, opponent=Opponent.ENGINE)
    assert "Engine · normal" in client.get("/").text
    assert client.get("/leaderboards").context["tab"] == "practice"


def test_leaving_the_practice_boards_makes_those_duels_private_and_theirs_to_share(client):
    ada = Browser(person())
    ada.start(level="easy", moves=256)
    assert ada.finish()["on_board"]

    def seen():
        profile = client.get(ada.player.get_absolute_url()).text
        return client.get(ada.path).status_code, ada.duel["id"] in profile

    assert seen() == (200, True)
    ada.client.post("/players/me/practice")
    assert seen() == (404, False)
    ada.client.post("/players/me/practice", {"lists_practice": "on"})
    assert seen() == (200, True)
    ada.client.post("/players/me/practice")
    ada.post("share")
    assert seen() == (200, False)


def test_a_hidden_result_leaves_the_profiles_best_chart_and_list(short_lived_jev, client):
    ada = Browser(person())
    ada.start("jev", level="easy", moves=256)
    ada.finish()
    Result.objects.update(hidden_because="A script played")
    page = client.get(ada.player.get_absolute_url()).context
    assert (list(page["records"]), page["progress"], page["duels"]) == ([], None, [])
