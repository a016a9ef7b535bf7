"""What is bounded for the sake of a long history still reaches all that it should."""

import json
from datetime import timedelta
from unittest import mock

import pytest
from django.db import OperationalError
from django.test import Client
from django.utils import timezone
from playwright.sync_api import expect
from psycopg_pool import PoolTimeout

from arcade.flows import organising
from arcade.operations import retention
from arcade.operations.models import RetentionRun
from arcade.site import profiles
from duels.heats import planning
from duels.heats.sockets import MOST_BYTES_A_SECOND
from duels.models import Duel
from tests.duels.players import Browser, person
from tests.duels.remote import Remote


def ended_duel(browser, **fields):
    browser.start(level="easy", moves=256)
    browser.post("resign")
    browser.finish()
    Duel.objects.filter(pk=browser.duel["id"]).update(**fields)
    return browser.duel["id"]


@pytest.mark.django_db
def test_a_profile_finds_listed_duels_behind_any_number_of_private_ones(monkeypatch):
    monkeypatch.setattr(profiles, "RECORD_DUELS", 2)
    monkeypatch.setattr(profiles, "DUELS_A_PAGE", 2)
    ada = Browser(person())
    made = [ended_duel(ada, visibility=how) for how in ["listed"] * 3 + ["private"] * 4]
    pages = [Client().get(f"/players/{ada.player.pk}?page={n}").context for n in (1, 2, "x")]
    assert [[str(line.duel.id) for line in page["duels"]] for page in pages] == [
        [made[2], made[1]],
        [made[0]],
        [made[2], made[1]],
    ]
    assert [page["page"].has_next() for page in pages] == [True, False, True]
    own = ada.client.get("/players/me")
    assert (own.context["records"][0]["losses"], "latest 2 duels" in own.text) == (2, True)


@pytest.mark.django_db
def test_retention_walks_past_what_it_keeps_and_takes_up_where_it_stopped(monkeypatch):
    monkeypatch.setattr(retention, "STRETCH", 1)
    ada, long_ago = Browser(person()), timezone.now() - timedelta(days=100)
    # Two of them ended in the same instant.
    ages = zip((0, 1, 2, 3, 4, 4, 5, 6, 7), "kkkkdkkkd", strict=True)
    for days, fate in ages:
        ended_duel(ada, ended_at=long_ago + timedelta(days=days), keep=fate == "k")
    run, tasks = RetentionRun.objects.create(days={"practice_duels": 30}), 1
    while retention.work(run.pk, seconds=0):
        tasks += 1
    assert 3 < tasks < 10
    assert list(Duel.objects.values_list("keep", flat=True)) == [True] * 7


@pytest.mark.django_db
def test_an_exhausted_pool_is_a_503_on_a_page_and_in_the_api():
    night, error = planning.make(person()), OperationalError()
    error.__cause__ = PoolTimeout()
    with mock.patch("duels.heats.api.latest_drawn", side_effect=error):
        replies = [Client().get(f"{root}/nights/{night.id}") for root in ("", "/api/v1")]
    assert [(each.status_code, each["Retry-After"]) for each in replies] == [(503, "1")] * 2
    assert replies[1].json()["error"] == "overloaded"


def test_a_page_asks_again_after_a_503(site, page):
    night = planning.make(person())
    busy = {"status": 503, "json": {"error": "overloaded", "message": "Busy"}}
    page.route("**/join", lambda route: route.fulfill(**busy), times=2)
    page.goto(site.url + night.get_absolute_url())
    page.get_by_label("Your name").fill("Di")
    page.get_by_role("button", name="Join").click()
    expect(page.locator("#night-count")).to_have_text("1 player")


def test_a_full_nights_socket_sends_the_leaders_and_its_own_player(site):
    night, guest = planning.make(person()), Remote(site)
    for number in range(199):
        night.members.create(player=person(f"Player number {number}"), points=1)
    own = guest.send(f"/api/v1/nights/{night.id}/join", name="Di")["you"]["id"]
    organising.start(night.id, night.maker)
    with guest.open(f"/ws/nights/{night.id}") as socket:
        scene = json.loads(frame := socket.recv(timeout=30))
    assert (scene["player_count"], scene["own"], scene["players"][-1]["id"]) == (200, own, own)
    assert len(frame) < MOST_BYTES_A_SECOND
