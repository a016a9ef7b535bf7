"""The counted game: ordinary 2048, as a duel of one seat."""

import re
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from threading import Barrier

import pytest
from django.db import connection
from PIL import Image, ImageColor
from playwright.sync_api import expect

from arcade.accounts.models import Player
from arcade.flows.signing_in import merge_guest
from arcade.operations import figures
from benchmarks import long_game
from duels import tasks
from duels.actions.starting import MOST_UNFINISHED
from duels.game.record import stored, verifier
from duels.game.rules.board import Board
from duels.game.rules.formats import ENDLESS, FORMATS, FULL_LENGTH, MOST_MOVES
from duels.models import Duel, Event, Seat
from duels.review import coaching, picture
from duels.review.models import Timing
from duels.storage import journal
from tests.conftest import PHONE, accessibility_problems
from tests.duels import pages
from tests.duels.players import Browser, agent, person

pytestmark = pytest.mark.django_db


def test_it_is_played_alone_to_its_end_and_verified():
    ada = Browser(person())
    shown = ada.start_counted()
    assert (shown["format"], shown["opponent"], shown["deadline"]) == ("endless", None, None)
    assert (shown["counts_on"], shown["will_be_listed"], shown["public"]) == (
        "endless",
        True,
        False,
    )

    ended = ada.finish()
    assert (ended["status"], ended["outcome"], ended["verified"]) == ("finished", None, True)
    assert verifier.verify(ada.bundle()).match.seats[0].board.score == ended["you"]["score"]
    assert coaching.coach_next()
    assert ada.client.get(f"{ada.path}/coach").json()["ready"]


@pytest.mark.once
def test_guests_and_agents_play_for_no_place():
    for player in (Browser(), agent()):
        shown = player.start_counted()
        assert (shown["counts_on"], shown["will_be_listed"]) == (None, False)


@pytest.mark.once
def test_it_takes_no_terms():
    terms = {"opponent": "engine", "level": "easy", "moves": 256, "goal": 2048, "guide": True}
    for name, value in (terms | {"seed": 0, "daily": "today", "challenge": "bot"}).items():
        refused = Browser().send("/api/v1/duels", format="endless", **{name: value})
        assert refused.status_code == 422
        assert f"leave out `{name}`" in refused.json()["message"]


def test_a_player_has_one_at_a_time_beside_their_duels():
    ada = Browser(person())
    first = ada.start_counted()
    for _ in range(MOST_UNFINISHED):
        ada.start()
    assert ada.start_counted()["id"] == first["id"]
    assert ada.post("rematch").status_code == 409

    ada.post("resign")
    assert ada.post("rematch").json()["id"] != first["id"]
    assert (ada.duel["format"], ada.duel["status"]) == ("endless", "active")


@pytest.mark.django_db(transaction=True)
def test_two_tabs_that_ask_at_once_get_one_game():
    ada, together = person(), Barrier(2)

    def start(tab):
        together.wait()
        duel_id = tab.start_counted()["id"]
        connection.close()
        return duel_id

    with ThreadPoolExecutor(2) as pool:
        assert len(set(pool.map(start, [Browser(ada), Browser(ada)]))) == 1


def test_ending_it_keeps_the_score_and_is_no_loss():
    ada = Browser(person())
    ada.start_counted()
    score = ada.move(12)["you"]["score"]
    ada.post("resign")
    tasks.verify_duel(ada.duel["id"])
    shown = ada.look()
    assert (shown["status"], shown["outcome"], shown["verified"]) == ("resigned", None, True)
    assert shown["verdict"]["text"].startswith(f"You made {score} points in 12 moves.")
    assert Seat.objects.values_list("score", "outcome").get() == (score, "")


@pytest.mark.once
def test_its_pace_is_checked_and_its_opening_is_not():
    ada = Browser(person())
    ada.is_hasty = True
    ada.start_counted()
    ada.finish(verify=False)
    signs = stored.findings(journal.whole(Duel.objects.get()), False).signs
    assert (signs.is_too_fast, signs.opening) == (True, None)


def test_its_last_move_is_stored_and_ends_it_with_its_score():
    ada = Browser(person())
    ada.start_counted()
    duel = Duel.objects.get()
    duel.state["seats"][0] |= {"round": MOST_MOVES - 1, "cells": [65536] * 2 + [0] * 14}
    duel.save()

    shown = ada.post("moves", round=MOST_MOVES - 1, direction="left").json()
    assert (shown["status"], shown["you"]["status"]) == ("finished", "move_cap")
    assert Seat.objects.values_list("moves", "score", "top_tile").get() == (
        MOST_MOVES,
        131072,
        131072,
    )
    assert Event.objects.filter(round=MOST_MOVES - 1).exists()
    [last] = ada.client.get(f"{ada.path}/moves?after={MOST_MOVES - 1}").json()
    assert last["score"] == 131072
    sample = {"round": MOST_MOVES - 1, "think_ms": 1, "reply_ms": 1}
    ada.client.post(f"{ada.path}/telemetry", {"samples": [sample]}, "application/json")
    assert Timing.objects.get().round == MOST_MOVES - 1


@pytest.mark.once
def test_its_verdict_says_whether_it_stands_and_no_page_takes_it_for_a_heat():
    ada, bo = Browser(person()), Browser(person("Bo"))
    bo.is_hasty = True
    for player in ada, bo:
        player.start_counted()
    ada.move(10)
    ada.post("resign")
    tasks.verify_duel(ada.duel["id"])
    assert ada.look()["verdict"]["text"].endswith("It counts on the high scores.")
    assert "It is held for a check, since its moves came faster" in bo.finish()["verdict"]["text"]
    assert (ada.duel["verdict"]["kind"], bo.duel["verdict"]["kind"]) == ("placed", "unplaced")

    page = f"/duels/{ada.duel['id']}"
    for path in page, f"{page}/replay", ada.player.get_absolute_url():
        html = ada.client.get(path).text
        assert not re.search("the field|<strong>Game night|at a game night|in the daily", html)
    assert 'content="Ada plays 2048"' in Browser().client.get(page).text
    assert ada.post("share", visibility="private").json()["public"] is False


@pytest.mark.once
def test_left_for_a_year_it_goes_on_and_keeps_nothing_busy(pass_days):
    guest = Browser()
    guest.start_counted()
    assert figures.now().active_duels == 1
    pass_days(365)
    tasks.sweep()
    assert figures.now().active_duels == 0
    assert Duel.objects.get().accepts_moves_from(0)


@pytest.mark.once
def test_a_guests_game_takes_a_place_if_they_sign_in_before_it_ends():
    guest, ada = Browser(), Browser(person())
    guest.start_counted()
    guest.move()
    merge_guest(Player.objects.get(kind="guest"), ada.player)
    assert ada.start_counted()["id"] == guest.duel["id"]
    score = ada.finish()["you"]["score"]
    assert ada.client.get("/api/v1/leaderboards/endless").json()["you"]["score"] == score


def test_signing_in_ends_neither_the_guests_game_nor_the_accounts():
    guest, ada = Browser(), Browser(person())
    ada.start_counted()
    guest.start_counted()
    merge_guest(Player.objects.get(kind="guest"), ada.player)
    assert Duel.objects.unfinished_of(ada.player).filter(ladder="endless").count() == 2
    assert ada.start_counted()["id"] == guest.duel["id"]


@pytest.mark.once
def test_a_game_longer_than_a_duel_is_replayed_at_once_and_coached_in_part(monkeypatch):
    seed, directions = long_game.game()
    monkeypatch.setattr("duels.seeds.new_seed", lambda: seed)
    bot, moves = agent(), FULL_LENGTH + 40
    bot.start_counted()
    for first in range(0, moves, 256):
        bot.post("moves", round=first, directions=directions[first:moves][:256])

    def read(part):
        return bot.client.get(f"{bot.path}/{part}").json()

    outline, positions = read("replay"), read("moves") + read(f"moves?after={FULL_LENGTH}")
    assert [each["direction"] for each in positions] == directions[:moves]
    assert [move[0] for move in outline["timeline"]["moves"][0]] == directions[:moves]
    assert outline["summary"]["outline"]
    assert read(f"lab?round={moves - 1}")["cells"] == positions[-2]["cells"]

    bot.post("resign")
    tasks.verify_duel(bot.duel["id"])
    tasks.pack_verified()
    assert read("replay")["timeline"] == outline["timeline"]
    assert read(f"moves?after={moves - 1}") == positions[-1:]
    assert read("moves?after=300") == positions[300:]
    coaching.coach_next()
    whole = read("replay")
    assert (whole["timeline"], "outline" in whole["summary"]) == (outline["timeline"], False)
    assert whole["summary"]["seats"][0]["merges"] > 0
    assert len(read("coach")["odds"]["curves"][0]) == moves + 1


@pytest.mark.once
def test_the_largest_tiles_are_drawn():
    board = Board((131072, 65536, 32768, 32768, *[0] * 11, 2))
    drawn = Image.open(BytesIO(picture.draw((("Ada", board),), "Over", None, FORMATS[ENDLESS])))
    corner = picture.LEFTS[1][0] + picture.GAP + 12, picture.TOP + picture.GAP + 12
    assert drawn.getpixel(corner) == ImageColor.getrgb(picture.PAPER)


def test_its_page_plays_waits_for_the_network_and_starts_anew(site, new_page):
    page = new_page(**PHONE)
    page.goto(site.url)
    cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
    started = page.request.post(
        f"{site.url}/api/v1/duels",
        data={"format": "endless"},
        headers={"X-CSRFToken": cookies["csrftoken"]},
    )
    page.goto(f"{site.url}/duels/{started.json()['id']}")
    first = pages.opened_duel(page)
    pages.play(page, 12)
    score = str(pages.stored_board(first).score)
    expect(page.locator("#score")).to_have_text(score)
    assert not re.search(r"(?i)\b(seed|heat|field|duel|journal)|100,000", page.inner_text("main"))
    assert not accessibility_problems(page)

    page.context.set_offline(True)
    expect(page.get_by_role("link", name="Play a casual game")).to_have_attribute("href", "/solo")
    page.context.set_offline(False)
    expect(page.locator("#trouble")).to_be_hidden()

    page.get_by_role("button", name="End game").tap()
    expect(page.get_by_role("dialog")).to_contain_text("Its score is kept")
    page.get_by_role("dialog").get_by_role("button", name="End game").tap()
    expect(page.locator("#verdict")).to_contain_text(f"You made {score} points")
    page.get_by_role("button", name="Play again").tap()
    expect(page.locator("#score")).to_have_text("0")
    expect(page.locator("#best")).to_have_text(score)
    pages.play(page)
    expect(page.get_by_role("heading", name="Game over")).to_be_visible()
