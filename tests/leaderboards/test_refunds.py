"""Hiding or banning someone gives their victims' points back, and holds nobody up."""

import random
import threading
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from arcade.accounts import sanctions
from duels.actions import outages
from duels.models import Uptime
from leaderboards.models import RatedDuel, Rating
from leaderboards.ratings import ledger
from leaderboards.tasks import rebuild_refunded_ratings
from tests.duels.players import person
from tests.site import wait_for

pytestmark = pytest.mark.django_db


@pytest.fixture
def cheat():
    return person("Cheat")


def victim(cheat, losses_at, duels=14, seed=0):
    """Lost to the cheat at those places in their ledger."""
    player, luck = person("Victim"), random.Random(seed)
    RatedDuel.objects.bulk_create(
        RatedDuel(
            player=player,
            rival=cheat if number in losses_at else None,
            outcome="loss" if number in losses_at else luck.choice(["win", "loss"]),
            rival_value=luck.uniform(1300, 1600),
            rival_deviation=60,
            rated_at=timezone.now(),
            value_before=0,
            value_after=0,
        )
        for number in range(duels)
    )
    ledger.rebuild(player)
    return player


def figures():
    return list(Rating.objects.order_by("pk").values_list("value", "deviation"))


def writes(queries):
    return [each for each in queries if each["sql"].startswith('UPDATE "leaderboards_ratedduel"')]


@pytest.mark.parametrize("undo_first", ["hiding", "ban"])
def test_a_ban_refunds_as_hiding_does_until_both_are_undone(cheat, undo_first):
    victim(cheat, {3, 12})
    before = figures()
    sanctions.ban(cheat)
    rebuild_refunded_ratings()
    assert (refunded := figures())[0][0] > before[0][0]

    sanctions.hide(cheat, "A test")
    undoings = [lambda: sanctions.unhide(cheat), lambda: sanctions.ban(cheat, lifted=True)]
    seen = []
    for undo in undoings[:: 1 if undo_first == "hiding" else -1]:
        undo()
        rebuild_refunded_ratings()
        seen.append(figures())
    assert seen == [refunded, before]


def test_no_refund_takes_anyone_off_the_board(cheat):
    for seed in range(12):
        victim(cheat, set(random.Random(seed).sample(range(14), seed + 1)), seed=seed)
    before, on_board = figures(), Rating.objects.on_board("people").count()
    sanctions.hide(cheat, "A test")
    rebuild_refunded_ratings()
    for (value, deviation), (old_value, old_deviation) in zip(figures(), before, strict=True):
        assert (value > old_value, deviation) == (True, old_deviation)
    assert Client().get("/api/v1/leaderboards/ratings").json()["players"] == on_board > 6


def test_hiding_rebuilds_nothing_itself_and_the_sweep_writes_only_what_changes(cheat):
    victim(cheat, {117}, duels=120)
    with CaptureQueriesContext(connection) as hiding:
        sanctions.hide(cheat, "A test")
    with CaptureQueriesContext(connection) as sweep:
        rebuild_refunded_ratings()
    steps = [each for each in sweep if each["sql"].startswith("RELEASE SAVEPOINT")]
    assert (len(writes(hiding)), len(writes(sweep)), len(steps)) == (1, 3, 3)
    assert not Rating.objects.filter(pending_rebuild__isnull=False).exists()


def test_a_rebuild_gives_way_to_a_change_of_mind_behind_it(cheat, monkeypatch):
    player = victim(cheat, {2}, duels=120)
    before, lines = figures(), list(player.rated_duels.order_by("pk").values_list("value_after"))
    sanctions.hide(cheat, "A test")
    between_steps = iter([None, lambda: sanctions.unhide(cheat)])
    monkeypatch.setattr(ledger.time, "sleep", lambda _: (next(between_steps, None) or int)())
    rebuild_refunded_ratings()
    assert figures() == before
    assert list(player.rated_duels.order_by("pk").values_list("value_after")) == lines


@pytest.mark.django_db(transaction=True)
def test_a_pulse_that_waited_for_our_own_lock_is_no_outage(pass_days):
    def pulse():
        outages.note_pulse()
        connection.close()

    def is_held_up():
        if connection.vendor == "sqlite":
            return outages._waiting_since
        return connection.cursor().execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone()

    outages.note_pulse()
    began_at, waiting = timezone.now(), threading.Thread(target=pulse)
    with transaction.atomic():
        Uptime.objects.update(seen_at=began_at)
        pass_days(seconds=2)
        waiting.start()
        wait_for(is_held_up)
        if connection.vendor == "sqlite":  # Elsewhere a transaction holds up only its own rows.
            pass_days(seconds=20)
        assert not outages.was_down_between(began_at, timezone.now())
    waiting.join()
    assert (Uptime.objects.count(), outages.was_down_between(began_at, timezone.now())) == (
        1,
        False,
    )

    pass_days(seconds=20)
    outages.note_pulse()
    assert outages.was_down_between(began_at, timezone.now() - timedelta(seconds=1))
