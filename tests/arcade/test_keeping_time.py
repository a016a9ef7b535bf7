"""The schedule, and what becomes of it and of a game night when the computer's clock steps back."""

import time
from datetime import UTC, datetime, timedelta

import httpx
import pytest
from django.core.cache import cache
from django.test import Client
from django.utils import timezone

from arcade.base import use
from arcade.base.background import SCHEDULE, app, make_app
from arcade.operations import health, pulse, workers
from duels import tasks
from duels.actions import budget, outages
from duels.game.record import fair_play
from duels.game.rules.board import Board, Direction
from duels.heats.models import NightHeat
from tests.leaderboards.evening import Evening
from tests.site import EMBEDDED, Site, wait_for

pytestmark = pytest.mark.django_db

STEPS = pytest.mark.parametrize("seconds", [60, 3600])


@pytest.fixture
def ticking(monkeypatch):
    """Runs the real schedule for so many seconds of a stand-in's time, and gives what it sent."""
    clock, sent = [time.monotonic()], []

    def sleep(seconds):
        clock[0] += seconds

    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(time, "sleep", sleep)
    app.loader.import_default_modules()
    own = make_app(is_main=False)
    own.conf.beat_schedule = SCHEDULE
    beat = workers.Pacing(own, max_interval=1)
    monkeypatch.setattr(beat, "apply_entry", lambda entry, **_: sent.append(entry.name))

    def run(seconds):
        until = clock[0] + seconds
        sent.clear()
        while clock[0] < until:
            sleep(beat.tick() + 0.001)
        return sent.count("duels.tasks.sweep")

    return run


def test_sweeps_go_by_the_time_that_has_passed_and_not_by_the_clock(ticking):
    """The real clock all but stands still here, as far behind as after a step back."""
    cache.set(use.KEY, True)
    assert ticking(61) in (29, 30)


def test_sweeps_are_fewer_until_somebody_comes_and_a_monitor_is_nobody(ticking):
    ticking(5)
    Client().get("/healthz")
    assert ticking(100) in (4, 5, 6)
    Client().get("/")
    assert ticking(10) in (5, 6)


@STEPS
def test_health_does_not_count_a_sweep_from_before_the_step(seconds, monkeypatch):
    tasks.sweep()
    assert health.background_is_running()
    earlier = time.time() - seconds
    monkeypatch.setattr(time, "time", lambda: earlier)
    assert not health.background_is_running()


@STEPS
def test_a_night_goes_on_to_its_end(seconds, pass_days):
    def pass_up(seconds):
        for _ in range(seconds // 2):
            pass_days(seconds=2)
            outages.note_pulse()
        return night.wait()

    outages.note_pulse()
    night = Evening(pass_days, "Ada", "Bo", "Cy", "Di", heats=2)
    ada, bo, cy, di = night.players
    night.look()
    pass_up(12)
    night.enter(ada, 5)
    night.enter(bo)
    night.enter(di, 1)  # And walks away.
    pass_days(seconds=-seconds)
    assert ada.climb(1)["you"]["round"] == 6
    for _ in range(2):  # Each web process sees the step.
        pulse.follow_clock_back()
    assert 0 <= (timezone.now() - NightHeat.objects.get().starts_at).seconds <= 4
    assert bo.climb(1)["you"]["round"] == 1
    night.enter(cy, 3)
    for who in (ada, bo, cy):
        who.post("resign")
    assert pass_up(58)["heat"] == 1
    assert pass_up(2)["heat"] == 2
    pass_up(20)
    assert night.play_heat(5, 5, 5, 5)["phase"] == "over"
    pass_days(seconds=-seconds)
    assert all(heat.is_over for heat in NightHeat.objects.all())


@pytest.mark.once
def test_a_running_site_notices_the_step(tmp_path, migrated):
    site = Site(migrated(tmp_path), **EMBEDDED)
    site.stop_clock(time.time())
    with site:
        wait_for(lambda: httpx.get(f"{site.url}/healthz").json()["background"])
        site.pass_time(-3600)
        wait_for(lambda: "clock went back by about 3602 s" in site.log())


@STEPS
def test_a_step_between_two_moves_is_not_haste(seconds):
    class Move:
        direction, before = Direction.LEFT, Board((0,) * 15 + (2,))

        def __init__(self, number):
            step = seconds * (number > 20)
            self.at = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(seconds=number - step)

    signs = fair_play.signs_of([Move(number) for number in range(40)])
    assert (signs.is_too_fast, signs.seconds) == (False, 38)


@STEPS
def test_jev_does_not_wait_for_the_clock_to_catch_up(seconds, pass_days):
    budget.JevPace.objects.create(pk=1, held_until=timezone.now() - timedelta(days=1))
    budget.reserve_slot()
    pass_days(seconds=-seconds)
    assert budget.reserve_slot() == 0
