"""Thousands of ordinary games slow nothing down. `benchmarks.history` has the timings."""

import re
from datetime import timedelta
from functools import partial

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arcade.accounts import sanctions
from arcade.flows import places
from arcade.site import progress_card
from duels import tasks
from duels.casual import history
from duels.solo.models import Game
from leaderboards.models import Standing
from leaderboards.scores import standings
from tests.casual.games import Casual
from tests.duels.players import Browser, on_known_tiles, person
from tests.leaderboards.rated import establish
from tests.leaderboards.test_counted_games import LONG, MIDDLING, SHORT, play, stored
from tests.records.files import file_of, upload

pytestmark = pytest.mark.django_db
on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="It reads SQLite's own plans.")


@pytest.fixture(autouse=True)
def known_tiles():
    with on_known_tiles():
        yield


def queries_of(work):
    with CaptureQueriesContext(connection) as made:
        work()
    return [query["sql"] for query in made]


def plans_of(work):
    """SQLite keeps no statistics here, so it plans for few rows as it would for many."""
    reads = [sql for sql in queries_of(work) if sql.startswith(("SELECT", "UPDATE"))]
    with connection.cursor() as cursor:
        steps = [row for sql in reads for row in cursor.execute(f"EXPLAIN QUERY PLAN {sql}")]
    return "\n".join(row[-1] for row in steps) + "\n"


def steps_of(work):
    """Of SQLite's virtual machine, which takes a few for each row that it reads."""
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    try:
        work()
    finally:
        connection.connection.set_progress_handler(None, 1)
    return len(steps)


@pytest.mark.once
@on_sqlite
def test_no_request_reads_every_game_nor_every_one_of_a_players(admin_client):
    ada = Browser(person())

    def use_the_site():
        Casual().play(30).save(ada)
        upload(ada.client, file_of(Casual().play(30)))
        for path in ("/", "/learn", "/api/v1/casual", "/games/2048", "/players/me"):
            assert ada.client.get(path).status_code == 200
        admin_client.get("/admin/solo2048/game/")

    plans = plans_of(use_the_site)
    assert "solo_by_kind" in plans
    assert not re.findall(r"solo2048_game_(?:player_id|played_at).*|SCAN solo2048_game\n", plans)


@pytest.mark.once
@on_sqlite
def test_lists_and_bests_go_by_their_indexes(community, admin_client):
    ada = community.ada
    establish(ada.player, 1500)
    ada.start(level="easy", moves=256)
    ada.finish()
    play(ada, SHORT)
    for client, path, step in [
        (Client(), "/leaderboards/ratings", "ratings_in_order"),
        (ada.client, f"{ada.path}/achievements", "seat_counted"),
        (ada.client, "/daily", "finishes_of_a_player (player_id=? AND heat_id>?)"),
        (admin_client, "/admin/leaderboards/result/", "(partition_id=?)"),
    ]:
        assert step in plans_of(partial(client.get, path)), path


@pytest.mark.once
@on_sqlite
def test_one_result_is_published_or_struck_without_reading_its_players_others(community):
    def steps():
        play(ada, SHORT, verify=False)
        published = steps_of(lambda: tasks.verify_duel(ada.duel["id"]))
        finish = ada.player.finishes.get(duel=ada.duel["id"])
        return published, steps_of(lambda: places.judge(finish, struck_because="Why"))

    ada = community.ada
    community.enlist()
    play(ada, MIDDLING)
    steps()
    first, *_, last = (steps() for _ in range(6))
    assert last == pytest.approx(first, abs=15)  # Random keys move it by a few.


def test_a_ban_takes_the_same_queries_however_many_weeks_it_touches(community):
    def queries_a_week_later():
        community.pass_days(7)
        community.enlist()
        for browser in (Browser(ada), community.bo):
            play(browser, SHORT)
        before = stored()
        banned = queries_of(lambda: sanctions.ban(ada))
        lifted = queries_of(lambda: sanctions.ban(ada, lifted=True))
        assert stored() == before
        return sum("leaderboards_" in sql for sql in banned + lifted)

    ada = community.ada.player
    first, _, last = (queries_a_week_later() for _ in range(3))
    assert last <= first


def test_striking_one_game_leaves_what_working_it_all_out_again_would(community):
    ada, finishes = community.ada, []
    for moves in (MIDDLING, LONG, SHORT, MIDDLING):
        community.enlist()
        finishes += [play(ada, moves), play(community.bo, moves)]
        community.pass_days(4)
    for reason in ("Why", ""):
        for finish in finishes[::2]:
            places.judge(finish, struck_because=reason)
            after = stored()
            standings.refresh(ada.player)
            assert stored() == after
            assert sum(tally[-1] for tally in after[1]) == Standing.objects.count()


def test_a_players_page_reads_only_the_games_that_it_shows_and_still_counts_all(monkeypatch):
    ada = Browser(person())
    counted = play(ada, SHORT)
    Casual().play(30).save(ada, is_put_away=True)
    game, now = Game.objects.get(), timezone.now()
    for number in range(1, 200):
        game.pk, game.key, game.played_at = None, f"{number:032x}", now - timedelta(days=number)
        game.score, game.cells = 1000 + number, [2048 if number >= 150 else 1024, *[0] * 15]
        game.save()
    made, played = [], history.Played
    monkeypatch.setattr(history, "Played", lambda *of, **to: made.append(1) or played(*of, **to))

    card = ada.client.get("/players/me").context["games"]
    assert len(made) < 2 * progress_card.CHART_GAMES
    assert (card["best"].score, card["best_tile"], card["page"].paginator.count) == (
        1199,
        2048,
        201,
    )
    assert dict(card["tiles"])[2048] == [0, 0, 25]
    assert [game.score for game in card["page"]][1:3] == [counted.score, 1001]
    for older, scores in [(20, range(1189, 1199)), (99, [1199])]:
        page = ada.client.get("/players/me", {"older": older}).context["games"]["page"]
        assert [game.score for game in page] == list(scores)
