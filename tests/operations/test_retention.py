from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.flows import organising
from arcade.operations import erasure, retention, tasks
from arcade.operations.models import RetentionPolicy, RetentionRun
from blocks import storage
from blocks.models import Builder, Change, ChatLine
from duels import tasks as duel_tasks
from duels.game.record import verifier
from duels.models import Duel
from duels.review.models import Timing
from duels.solo.models import Game
from tests.agents.client import Agent
from tests.duels.players import Browser, person
from tests.leaderboards.evening import Evening

pytestmark = pytest.mark.django_db
LONG_AGO = timezone.now() - timedelta(days=1000)


def policy_days():
    return retention.days_of(retention.current_policy())


def resigned(browser, **terms):
    browser.start(**terms)
    duel_tasks.verify_duel(browser.post("resign").json()["id"])
    return browser.duel["id"]


def age_everything():
    Duel.objects.exclude(ended_at=None).update(ended_at=LONG_AGO)
    Player.objects.update(last_played_at=LONG_AGO)


def remaining():
    return {str(pk) for pk in Duel.objects.values_list("pk", flat=True)}


def maintenance(*arguments):
    call_command("maintenance", *arguments, stdout=(output := StringIO()))
    return output.getvalue()


@pytest.fixture
def protected():
    """One of each kind of duel that nothing may delete."""
    ada, guest = Browser(person()), Browser()
    ada.start(level="easy")
    duels = [ada.finish()["id"], resigned(ada, daily="today"), guest.start()["id"], resigned(guest)]
    Duel.objects.filter(pk=duels[-1]).update(keep=True)
    guest.start()
    duels.append(guest.post("resign").json()["id"])  # Not verified yet.
    return set(duels)


def test_a_preview_changes_nothing_and_counts_what_applying_deletes(protected):
    friends = [Browser(), Browser(person("Bo"))]
    friends[1].join(friends[0].start("friend"))
    for friend in friends:
        friend.post("resign")
    duel_tasks.verify_duel(friend.duel["id"])
    resigned(Browser())
    age_everything()
    recent = resigned(Browser())

    before = remaining()
    found = {finding.label: finding for finding in retention.preview(policy_days())}
    assert "dry run" in maintenance()
    assert (remaining(), RetentionRun.objects.count()) == (before, 0)
    assert [found[kind].count for kind in ("Guest duels", "Other duels", "Idle guests")] == [
        1,
        1,
        2,
    ]
    assert 1000 < found["Guest duels"].size < 5000

    assert "Guest duels: 1, Other duels: 1, Idle guests: 2" in maintenance("--apply")
    assert remaining() == protected | {recent}
    assert Duel.objects.filter(seats__number=0, seats__player=None).count() == 0
    run = RetentionRun.objects.get()
    assert (run.status, "shell" in run.started_by) == ("done", True)


def test_guest_days_touches_only_guests():
    practice = resigned(Browser(person()))
    resigned(Browser())
    age_everything()
    assert "Nothing" in maintenance("--guest-days", "2000", "--apply")
    maintenance("--guest-days", "30", "--apply")
    assert remaining() == {practice}


def test_an_empty_field_keeps_that_kind_for_ever():
    kept = resigned(Browser())
    age_everything()
    RetentionPolicy.objects.create(guest_duels=None)
    maintenance("--apply")
    assert (remaining(), Player.objects.count()) == ({kept}, 1)


def test_games_chat_timing_and_the_log_go_but_best_games_and_blocks_stay():
    agent = Agent()
    for moves in ("left down right up " * 9, "left", ""):
        agent.post("/games/2048/api/new")
        agent.post("/games/2048/api/act", {"commands": moves.split() or ["up"]})
    commands = "/games/blocks-world/api/commands"
    agent.post(commands, {"commands": ["say hello", "goto ~9 ~9"]})
    Builder.objects.update(inventory={"planks": 1})
    assert (
        agent.post(commands, {"commands": ["place ~ ~9 ~ planks"]}).json()["player"]["score"] == 1
    )
    duel = Browser().start()
    Timing.objects.create(duel_id=duel["id"], seat=0, round=0, think_ms=1, reply_ms=1)
    for model, column in {
        Game: "played_at",
        ChatLine: "said_at",
        Change: "made_at",
        Timing: "received_at",
    }.items():
        model.objects.update(**{column: LONG_AGO})

    maintenance("--apply")
    assert [model.objects.count() for model in (ChatLine, Change, Timing)] == [0, 0, 0]
    assert sorted(Game.objects.values_list("status", "is_best")) == [
        ("abandoned", True),
        ("playing", False),
    ]
    mined = agent.post(commands, {"commands": ["mine ~ ~9 ~"]}).json()["player"]
    assert (mined["score"], mined["inventory"]) == (0, {"planks": 1})
    assert storage.island().pruned_through > 0


def test_a_run_works_in_batches_and_can_be_stopped_or_picked_up():
    guest = Browser()
    for _ in range(12):
        resigned(guest)
    age_everything()
    run = retention.start_in_background("staff", policy_days())
    assert retention.work(run.pk, seconds=0)
    assert len(remaining()) == 7

    retention.stop(RetentionRun.objects.all())
    tasks.apply_retention(run.pk)
    run.refresh_from_db()
    assert (run.status, run.deleted, len(remaining())) == ("stopped", {"guest_duels": 5}, 7)
    assert all(verifier.verify(bundle).ended for bundle in bundles_of(guest))

    tasks.apply_retention(retention.start_in_background("staff", policy_days()).pk)
    assert remaining() == set()


def bundles_of(browser):
    for duel_id in remaining():
        browser.duel = {"id": duel_id}
        yield browser.bundle()


def test_the_schedule_is_off_until_turned_on_and_then_runs_once_a_night(monkeypatch):
    night = timezone.now().replace(hour=3, minute=1)
    monkeypatch.setattr(timezone, "now", lambda: night)
    tasks.sweep_retention()
    assert not RetentionRun.objects.exists()
    RetentionPolicy.objects.create(nightly=True)
    night += timedelta(hours=23, minutes=58)
    tasks.sweep_retention()
    assert not RetentionRun.objects.exists(), "it was saved after that night's hour"
    night += timedelta(minutes=2)
    tasks.sweep_retention()
    tasks.sweep_retention()
    assert RetentionRun.objects.get().started_by == "the nightly schedule"


def test_more_days_than_a_date_can_hold_are_refused_and_do_no_harm_if_stored(admin_client):
    policy = "/admin/operations/retentionpolicy/"
    assert "32767" in admin_client.post(f"{policy}", {"chat": 1_000_000}, follow=True).text
    assert policy_days()["chat"] == 90
    assert {found.count for found in retention.preview({"chat": 1_000_000})} == {0}


def test_expired_sign_ins_are_always_swept():
    Browser().start()
    Session.objects.update(expire_date=LONG_AGO)
    Browser().start()
    tasks.sweep_expired()
    assert Session.objects.count() == 1


def test_the_admins_ordinary_delete_cannot_get_round_it(protected, admin_client):
    spare, duels = resigned(Browser()), "/admin/duels/duel/"
    for duel_id in protected:
        admin_client.post(f"{duels}{duel_id}/delete/", {"post": "yes"})
    selection = {
        "action": "delete_selected",
        "_selected_action": [*protected, spare],
        "post": "yes",
    }
    assert "on a leaderboard" in admin_client.post(duels, selection).text
    for player in Player.objects.all():
        assert (
            admin_client.post(
                f"/admin/accounts/player/{player.pk}/delete/", {"post": "yes"}
            ).status_code
            == 403
        )
    assert remaining() == protected | {spare}

    assert "Event " not in admin_client.get(f"{duels}{spare}/delete/").text
    admin_client.post(f"{duels}{spare}/delete/", {"post": "yes"})
    assert remaining() == protected


def apply_policy(**changes):
    run = RetentionRun.objects.create(started_at=timezone.now(), days=policy_days() | changes)
    retention.work(run.pk)


def test_the_replay_of_a_place_stays_unless_it_is_a_guests(pass_days):
    night, ada = Evening(pass_days, "Guest", heats=1), Browser(person())
    night.players.append(night.join("", ada))
    night.begin()
    night.play_heat(20, 5)
    at_night = ada.duel["id"]
    ada.start(daily="today")
    daily = ada.finish()["id"]
    resigned(ada, daily="today")
    pass_days(400)
    found = {finding.label: finding.count for finding in retention.preview(policy_days())}
    apply_policy()
    assert (found["Guest duels"], found["Other duels"]) == (1, 1)
    assert remaining() == {at_night, daily}


def test_a_night_and_its_duels_go_in_one_run_as_previewed(pass_days):
    night, ada = Evening(pass_days, "Guest", heats=1), Browser(person())
    night.players.append(night.join("", ada))
    night.begin()
    night.play_heat(20, 5)
    ada.start(daily="today")
    daily = ada.finish()["id"]
    pass_days(400)
    RetentionPolicy.objects.update_or_create(pk=1, defaults={"nights": 500})
    assert "Other duels" not in {
        each.label for each in retention.preview(policy_days()) if each.count
    }

    RetentionPolicy.objects.update(nights=30)
    found = [
        f"{each.label}: {each.count}" for each in retention.preview(policy_days()) if each.count
    ]
    assert {"Game nights: 1", "Other duels: 1"} < {*found}
    assert ", ".join(found) in maintenance("--apply")
    assert remaining() == {daily}
    assert "Nothing" in maintenance("--apply")


def test_the_reminder_to_choose_a_policy_outlasts_an_erasure(admin_client):
    erasure.erase(ada := person(), ada.discord_id, by="its owner")
    assert "Choose how long" in admin_client.get("/admin/").text
    apply_policy()
    assert "Choose how long" not in admin_client.get("/admin/").text


def test_a_guest_who_makes_or_joins_a_night_is_not_idle(pass_days):
    night = Evening(pass_days)
    maker, late = night.maker, Browser()
    resigned(late)
    pass_days(80)
    night.join("Late", late)
    made = maker.client.post("/api/v1/nights", {}, "application/json").json()
    pass_days(1)
    apply_policy(idle_guests=0)
    assert Player.objects.count() == 2, "their nights are still to come"

    for night_id in (night.path.split("/")[-1], made["id"]):
        organising.end_as_staff(night_id)
    for days, guests in ((80, 2), (20, 0)):
        pass_days(days)
        apply_policy()
        assert Player.objects.count() == guests


def test_an_unfinished_counted_game_goes_with_its_idle_guest(pass_days):
    idle, playing, ada = Browser(), Browser(), Browser(person())
    for player in idle, playing, ada:
        player.start_counted()
    pass_days(1000)
    Duel.objects.filter(pk=playing.duel["id"]).update(played_at=timezone.now())
    apply_policy()
    assert remaining() == {playing.duel["id"], ada.duel["id"]}
    assert Player.objects.count() == 2
