"""The counted game's high scores, and the measures that bear on them."""

import io
import json
import re
import zipfile
from itertools import permutations

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from arcade.accounts import sanctions
from arcade.discord.models import Exclusion, Server
from arcade.flows import places
from arcade.operations import erasure, leaving, retention
from arcade.operations.models import RetentionRun
from duels import tasks
from duels.game.record import verifier
from duels.game.rules.formats import MOST_MOVES
from duels.heats import daily_board
from duels.heats.models import Finish
from duels.models import Duel
from leaderboards.models import Result, ScoreBoard, Standing, Tally
from leaderboards.seasons.models import Award, Recount
from tests.duels.players import Browser, agent, body_of, join_server, on_known_tiles, person
from tests.leaderboards.results import add_result
from tests.leaderboards.servers import CY, MOD, PAGE, said
from tests.standins.discord import ADA, BO, GUILD, link_in

API, BOARD = "/api/v1/leaderboards/endless", "/leaderboards?ladder=endless"
SERVER = f"server/{GUILD}"
SHORT, MIDDLING, LONG = 8, 16, 48  # Moves. On one seed, a longer game scores more.


@pytest.fixture(autouse=True)
def known_tiles():
    with on_known_tiles():
        yield


@pytest.fixture
def club(community):
    community.enlist()
    return community


def play(browser, moves, *, verify=True):
    browser.start_counted()
    if moves:
        browser.climb(moves, "easy")
    browser.post("resign")
    browser.finish(verify)
    return Finish.objects.filter(duel=browser.duel["id"]).first()


def board(browser, scope="world", period="all"):
    rows = browser.client.get(API, {"scope": scope, "period": period}).json()["rows"]
    return [(row["name"], Result.objects.get(duel=row["duel"]).moves) for row in rows]


def stored():
    return (
        set(Standing.objects.values_list("board__scope", "board__period", "result", "place")),
        set(Tally.objects.values_list("board__scope", "board__period", "score", "players")),
    )


def as_host(admin_client, action, finish):
    admin_client.post("/admin/heats/finish/", {"action": action, "_selected_action": finish.pk})


def test_a_game_takes_its_place_however_it_ended_and_gives_nothing_else(club):
    ada, bo, stranger = club.ada, club.bo, Browser(person("Di"))
    ada.start_counted()
    blocked = ada.finish()["you"]
    for browser, moves in [(bo, MIDDLING), (stranger, SHORT), (club.cy, 0), (Browser(), SHORT)]:
        play(browser, moves)
    play(agent(), SHORT)
    members = [("Ada", blocked["round"]), ("bo", MIDDLING)]
    assert (board(bo), board(bo, SERVER)) == ([*members, ("Di", SHORT)], members)
    assert verifier.verify(bo.bundle()).published
    page = bo.client.get(API).json()
    assert (page["players"], page["you"]["rank"], page["you"]["outcome"]) == (3, 2, None)
    assert Client().get(f"/duels/{page['you']['duel']}/replay").status_code == 200

    earned = bo.client.get(f"{bo.path}/achievements").json()
    assert earned["best"] == {"value": bo.duel["you"]["score"], "unit": "points", "is_new": True}
    assert (earned["rank"]["rank"], earned["share_text"], earned["next"]) == (2, None, None)
    assert 'id="you"' in bo.client.get(earned["rank"]["url"], follow=True).text
    assert club.cy.client.get(f"{club.cy.path}/achievements").json()["best"] is None

    assert daily_board.streak_of(bo.player) == 0
    club.play_daily(club.cy)
    club.next_day()
    assert club.points() == [("Cy", 10)]
    assert ["Cy" in post and "Ada" not in post for post in club.posts()] == [True]


def test_each_period_has_its_best_and_each_server_the_games_of_its_members(club):
    play(club.ada, LONG)
    club.pass_days(7)
    join_server("55", club.ada.player)
    play(club.ada, MIDDLING)
    play(club.ada, SHORT)
    bests = [board(club.ada, period=each) for each in ("all", "month", "week", "2027-W03")]
    assert bests == [[("Ada", moves)] for moves in (LONG, LONG, MIDDLING, LONG)]
    assert board(club.ada, "server/55") == [("Ada", MIDDLING)]
    assert "The week of 18 January 2027" in club.ada.client.get(BOARD).text

    for browser, scope in [(club.bo, "server/55"), (Browser(), SERVER)]:
        assert browser.client.get(API, {"scope": scope}).status_code == 404
        assert browser.client.get(f"{BOARD}&scope={scope}").status_code == 404
    for query in ("scope=channel/55", "period=soon", "start=x"):
        assert club.ada.client.get(f"{API}?{query}").status_code == 422
        assert club.ada.client.get(f"{BOARD}&{query}").status_code == 404


def test_a_hasty_game_is_held_and_its_player_told_until_it_is_allowed(club, admin_client):
    cy = club.cy
    play(cy, SHORT)
    cy.is_hasty = True
    finish = play(cy, LONG)
    assert (board(cy), board(cy, SERVER)) == ([("Cy", SHORT)],) * 2
    assert "faster than a hand" in cy.client.get(BOARD).text
    assert cy.client.get(f"{cy.path}/achievements").json()["rank"] is None
    assert cy.duel["id"] not in Client().get("/", headers={"X-Live-Parts": "results"}).text
    assert admin_client.get("/admin/").context["doubted"] == 1
    club.type("2048-mod", MOD)
    assert list(club.mod.client.get(PAGE).context["doubted"]) == [finish]

    club.moderate(f"allow {finish.pk}")
    assert (board(cy), board(cy, SERVER)) == ([("Cy", SHORT)], [("Cy", LONG)])
    as_host(admin_client, "allow", finish)
    assert board(cy) == [("Cy", LONG)]
    assert "faster than a hand" not in cy.client.get(BOARD).text


def test_a_reported_best_is_struck_and_the_next_best_stands(club, admin_client):
    ada, cy = club.ada, club.cy
    play(cy, SHORT)
    finish = play(cy, LONG)
    report = f"/results/{finish.pk}/report"
    for path in (BOARD, finish.replay_url):
        assert [report in each.client.get(path).text for each in (ada, cy)] == [True, False]
    in_server = f"{BOARD}&scope={SERVER}"
    [link] = set(re.findall(f'href="({report}[^"]*)', ada.client.get(in_server).text))
    for address, back in (report, BOARD), (link, in_server), (f"{report}?next=//elsewhere", "/"):
        assert ada.client.post(address, {"reason": "A script"}).url == back
    club.type("2048-mod", MOD)
    assert "A script" in club.mod.client.get(PAGE).text

    club.moderate(f"strike {finish.pk}")
    assert (board(cy), board(cy, SERVER)) == ([("Cy", LONG)], [("Cy", SHORT)])
    assert "have disqualified your result" in cy.client.get(f"{BOARD}&scope={SERVER}").text
    assert f"</a>: {finish}" in club.mod.client.get(PAGE).text.partition('id="log"')[2]
    assert f"unrule {finish.pk}" in club.mod.client.get(f"{PAGE}?player={cy.player.pk}").text

    assert "A script" in admin_client.get("/admin/heats/finish/?kind=counted+game").text
    assert not admin_client.get("/admin/leaderboards/result/").context["cl"].result_count
    as_host(admin_client, "strike", finish)
    assert (board(cy), Duel.objects.listed().contains(finish.duel)) == ([("Cy", SHORT)], False)
    assert "hosts have disqualified it" in cy.client.get(BOARD).text


def test_measures_give_the_same_boards_in_any_order_and_leave_no_trace(club):
    _, second, best = (play(club.cy, moves) for moves in (SHORT, MIDDLING, LONG))
    play(club.ada, MIDDLING)
    play(club.bo, SHORT)
    server, by, before = Server.objects.get(), club.mod.player, stored()
    measures = [
        (
            lambda: places.judge(best, struck_because="A script"),
            lambda: places.judge(best, struck_because=""),
        ),
        (
            lambda: places.rule(server, second, by, False),
            lambda: places.rule(server, second, by, None),
        ),
        (
            lambda: places.exclude(server, club.ada.player, by),
            lambda: places.lift(Exclusion.objects.get(), by),
        ),
    ]
    for in_order in permutations(measures):
        for take, _ in in_order:
            take()
        assert board(club.cy) == [("Cy", MIDDLING), ("Ada", MIDDLING), ("bo", SHORT)]
        assert board(club.cy, SERVER) == [("Cy", SHORT), ("bo", SHORT)]
        for _, undo in in_order:
            undo()
        assert stored() == before
    assert not Recount.objects.exists()


def test_hiding_retention_a_servers_leaving_the_download_and_erasure(club):
    cy, finish = club.cy, play(club.cy, MIDDLING)
    both = lambda: (board(cy), board(cy, SERVER))  # noqa: E731
    sanctions.hide(cy.player, "A test")
    assert both() == ([], [])
    club.pass_days(70)
    days = {"seasons": 1, "practice_duels": 1}
    retention.work(RetentionRun.objects.create(days=days).pk)
    sanctions.unhide(cy.player)
    assert both() == ([("Cy", MIDDLING)],) * 2
    assert Client().get(finish.replay_url).status_code == 200
    files = zipfile.ZipFile(io.BytesIO(body_of(cy.client.get("/players/me/data"))))
    for name in ("results.json", "heats.json"):
        assert [row["score"] for row in json.loads(files.read(name))] == [finish.score]

    play(club.ada, SHORT)
    assert erasure.summary(cy.player) == "results: 1, duels of their own: 1"
    erasure.erase(cy.player, CY["id"], by="a test")
    assert (board(club.ada), board(club.ada, SERVER)) == ([("Ada", SHORT)],) * 2
    assert [each.objects.count() for each in (Finish, Award, Duel)] == [1, 1, 1]

    Server.objects.update(is_leaving=True)
    leaving.delete_servers(60)
    assert set(ScoreBoard.objects.values_list("scope", flat=True)) == {"world"}
    assert board(club.ada) == [("Ada", SHORT)]


@pytest.mark.once
def test_a_game_that_is_kept_private_has_its_place_and_no_link(club):
    club.ada.start_counted()
    assert club.ada.post("share", visibility="private").status_code == 200
    play(club.ada, SHORT)
    assert board(club.bo) == [("Ada", SHORT)]
    for path in (BOARD, "/"):
        assert club.ada.duel["id"] not in club.bo.client.get(path).text
    club.type("2048-mod", MOD)
    assert "replay is private" in club.mod.client.get(f"{PAGE}?player={club.ada.player.pk}").text


@pytest.mark.once
def test_publishing_takes_no_more_queries_after_many_games(club):
    def queries():
        play(club.ada, 1, verify=False)
        with CaptureQueriesContext(connection) as made:
            tasks.verify_duel(club.ada.duel["id"])
        return len(made)

    counts = [queries() for _ in range(6)]
    assert len(set(counts[1:])) == 1


def test_the_longest_game_fits_its_rows_and_pages(club):
    play(club.bo, SHORT)
    play(club.ada, MIDDLING)
    for rows in (club.ada.player.results, club.ada.player.finishes):
        rows.update(moves=MOST_MOVES, score=3_932_164)  # The most that 2048 allows.
    sanctions.hide(club.ada.player, "To stand again")
    sanctions.unhide(club.ada.player)
    start = Standing.objects.earliest("place").place
    assert club.bo.client.get(API, {"start": start}).json()["rows"][0]["score"] == 3_932_164


@pytest.mark.once
@pytest.mark.usefixtures("jev")
def test_it_comes_first_among_the_high_scores_once_it_has_people(club):
    def opens(browser):
        page = browser.client.get("/leaderboards", follow=True)
        return page.context["tab"], page.context["scope"]

    add_result(club.bo.player, 500)
    assert opens(club.ada) == ("ranked", "world")
    assert f'href="{BOARD}"' in club.ada.client.get("/leaderboards").text
    empty = club.ada.client.get(f"{BOARD}&scope={SERVER}")
    assert 'class="button primary" href="/solo"' in empty.text
    # She has launched nothing there, so that server's board against Jev would refuse her.
    assert "scope=world" in empty.context["query_for"]["ranked"]

    score = play(club.ada, MIDDLING).score
    assert (opens(Browser()), opens(club.bo)) == (("endless", "world"), ("endless", SERVER))
    assert Client().get("/leaderboards?level=normal").context["tab"] == "ranked"
    table = Client().get(BOARD).text.partition("<table")[2].partition("</table")[0]
    assert not any(word in table for word in ("Result", "Draw", "Loss", "Report"))
    home = Client().get("/", headers={"X-Live-Parts": "results"}).text
    assert ('<span class="pill">2048' in home, "practice" in home) == (True, False)

    for options in ({}, {"board": "endless"}):
        answer = club.type("2048-top", ADA, **options)
        assert f"**2048 high scores**\n🥇 Ada: {score}" in said(answer)
    link = link_in(club.press(answer, BO))
    assert club.bo.client.get(link, follow=True).context["scope"] == SERVER
