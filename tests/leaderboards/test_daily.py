from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from duels import tasks
from duels.game.record import verifier
from duels.models import Daily, Duel, end_of, today
from tests.agents.client import Agent
from tests.duels.players import Browser, person

pytestmark = pytest.mark.django_db


@pytest.fixture
def pass_days(monkeypatch):
    """Stops the site's clock at noon UTC, and gives a way to move it on."""
    clock = [timezone.now().replace(hour=12)]
    monkeypatch.setattr(timezone, "now", lambda: clock[0])
    monkeypatch.setattr(Duel._meta.get_field("started_at"), "_get_default", timezone.now)

    def move_on(days):
        clock[0] += timedelta(days=days)

    return move_on


@pytest.fixture
def ada(pass_days):
    browser = Browser(person())
    browser.start(daily="today")
    return browser


def test_everyone_gets_one_seed_whose_commitment_is_shown_all_day(ada, client):
    other = Browser(person("Bo")).start(daily=today().isoformat())
    assert other["opponent"]["level"] == "hard"
    assert other["commitment"] == ada.duel["commitment"] == Daily.objects.get().commitment
    assert other["commitment"] in client.get("/daily").text
    assert len({duel.seed for duel in Duel.objects.all()}) == 1


def test_only_the_first_attempt_counts(ada):
    first = ada.duel["id"]
    assert ada.start(daily="today")["id"] == first
    score = ada.finish()["you"]["score"]
    assert ada.start(daily="today")["counts_on"] is None
    assert not ada.finish()["published"]
    page = ada.client.get("/daily").context
    assert [(row.rank, str(row.result.duel_id)) for row in page["board"].rows] == [(1, first)]
    assert f"{score:,} points" in page["share_text"]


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

    day = today()
    pass_days(0.5)
    assert seed in Client().get(f"/daily/{day}").text
    assert Client().get(replay_page).status_code == 200
    assert verifier.verify(ada.bundle()).published


def test_an_attempt_ends_with_its_day(ada, pass_days):
    ada.move()
    assert Duel.objects.get().deadlines[0] == end_of(today())
    pass_days(0.5)
    assert ada.post("moves", round=1, direction="up").json()["error"] == "not_playing"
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
    Daily.objects.update(erased_players=["a mark"])
    seed = Duel.objects.get(pk=ada.duel["id"]).seed
    assert (in_the_clear(), Daily.objects.get().erased_players) == ({}, ["a mark"])

    pass_days(1)
    assert (in_the_clear(), Daily.objects.get().erased_players) == ({ada.duel["id"]: seed}, [])
