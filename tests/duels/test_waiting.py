"""Nobody waits, and nobody loses by being away."""

from datetime import datetime, timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import transaction
from django.utils import timezone

from duels import tasks
from duels.actions.settling import settle
from duels.actions.starting import MOST_UNFINISHED
from duels.game.record import verifier
from duels.game.record.bundle import Invalid
from duels.game.rules.match import Status
from duels.models import Duel, Seat
from duels.review import coaching
from duels.storage.saving import lock_duel
from tests.duels.players import Browser, agent, person, run_machine

pytestmark = [pytest.mark.django_db, pytest.mark.once]


def days_left(player):
    return (datetime.fromisoformat(player.look()["deadline"]) - timezone.now()) / timedelta(days=1)


def play_to_the_end(player):
    while player.duel["you"]["status"] == "playing":
        round_, directions = player.duel["you"]["round"], ["up", "right", "down", "left"] * 64
        assert player.post("moves", round=round_, directions=directions).status_code == 200


def test_a_challenger_plays_to_the_end_at_once_and_nobody_sees_ahead():
    ada, bo, stranger = Browser(), Browser(), Browser()
    stranger.duel = challenge = ada.start("friend")
    ada.post("share")
    assert ada.move(3)["verdict"]["kind"] == "your_move"
    play_to_the_end(ada)
    assert (ada.duel["status"], ada.duel["headline"]) == ("waiting", "Your board is done")
    assert ada.post("rematch").status_code == 409

    assert stranger.look()["you"] == challenge["you"]
    assert stranger.client.get(f"{stranger.path}/moves").json() == []
    assert len(stranger.bundle()["events"]) == 1
    bo.join(challenge)
    assert (bo.duel["opponent"]["round"], bo.duel["opponent"]["status"]) == (0, "playing")
    assert bo.move(2)["opponent"]["round"] == stranger.look()["you"]["round"] == 2

    assert bo.finish()["verified"]
    assert verifier.verify(bo.bundle()).match.status == Status.FINISHED


def test_a_link_lasts_a_week_whatever_its_challenger_plays(pass_days):
    ada = Browser()
    challenge = ada.start("friend")
    pass_days(6)
    tasks.sweep()
    play_to_the_end(ada)
    assert days_left(ada) == 1

    pass_days(1)
    tasks.sweep()
    tasks.verify_duel(challenge["id"])
    assert (ada.look()["status"], ada.duel["outcome"]) == ("expired", None)
    assert ada.duel["verified"]
    assert Browser().join(challenge).json()["error"] == "cannot_join"
    assert coaching.coach_next()
    assert ada.client.get(f"{ada.path}/coach").json()["ready"]
    assert ada.client.get(f"/duels/{challenge['id']}/replay").status_code == 200


def test_a_challenger_has_a_week_from_a_late_acceptance_and_then_a_day_a_move(pass_days):
    ada, bo = Browser(), Browser()
    challenge = ada.start("friend")
    ada.move(2)
    pass_days(6)
    bo.join(challenge)
    assert (days_left(ada), days_left(bo)) == (7, 1)
    ada.move()
    assert days_left(ada) == 1


@pytest.mark.parametrize("how", ["cancel", "resign", "decline"])
def test_a_played_challenge_that_is_called_off_is_no_loss(how):
    ada, bo = agent("ada"), agent("bo")
    ada.send("/api/v1/duels", challenge="bo")
    assert ada.duel["legal_moves"]
    play_to_the_end(ada)
    assert ada.duel["next_actions"][0].endswith("until it has an `outcome`")

    assert (bo if how == "decline" else ada).client.post(f"{ada.path}/{how}").status_code == 200
    assert ada.look()["verdict"]["kind"] == ("declined" if how == "decline" else "withdrawn")
    assert Seat.objects.get().outcome == ""
    assert verifier.verify(ada.bundle()).ended


def test_a_summits_clock_runs_out_while_its_challenge_stays_open(pass_days):
    ada, bo = Browser(), Browser()
    challenge = ada.start("friend", format="summit")
    ada.move()
    pass_days(minutes=6)
    tasks.sweep()
    assert (ada.look()["status"], ada.duel["you"]["status"]) == ("waiting", "out_of_time")
    assert Duel.objects.get().expires_at == datetime.fromisoformat(ada.duel["deadline"])

    assert bo.join(challenge).json()["you"]["clock"] == {"left_ms": 300_000, "running": False}
    assert bo.finish()["verified"]


def test_duels_that_were_put_aside_keep_nobody_from_another(pass_days):
    ada = Browser(person())
    for _ in range(MOST_UNFINISHED):
        ada.start()
    assert ada.send("/api/v1/duels").status_code == 409
    pass_days(2)
    tasks.sweep()
    assert ada.send("/api/v1/duels").status_code == 201
    assert Duel.objects.unfinished().count() == MOST_UNFINISHED + 1
    assert "or it is a loss" not in ada.client.get("/").text


def test_an_older_journals_expiry_is_still_a_loss_and_a_friends_is_never_void():
    ada, bo = Browser(), Browser()
    run_machine(ada.start()["id"])
    Browser().join(bo.start("friend"))
    for player, is_void in (ada, False), (bo, True):
        with transaction.atomic():
            duel = lock_duel(player.duel["id"])
            for seat in range(1 + is_void):
                duel.scribe.leave(seat, Status.EXPIRED, is_void=is_void)
            settle(duel)
    assert verifier.verify(ada.bundle()).match.winner == 1
    with pytest.raises(Invalid, match="only a duel against a chosen machine"):
        verifier.verify(bo.bundle())


def test_the_last_releases_unfinished_duels_wait_longer_too(pass_days):
    players = {"engine": Browser(), "friend": Browser(), "anyone": Browser()}
    for opponent, player in players.items():
        duel = Duel.objects.get(pk=player.start(opponent)["id"])
        duel.expires_at = timezone.now() + timedelta(days=1)
        duel.state["deadlines"][0] = duel.expires_at.isoformat()
        duel.save()
    import_module("duels.migrations.0021_longer_waits").wait_longer(apps, None)
    assert list(map(days_left, players.values())) == [30, 7, 1]
    assert Duel.objects.filter(expires_at__lte=timezone.now() + timedelta(days=1)).count() == 1
