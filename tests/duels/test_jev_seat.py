import json
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from arcade.accounts.models import SiteOptions
from duels import tasks
from duels.actions import budget
from duels.game.minds import jev as policy
from duels.game.record import verifier
from duels.machines import lease
from duels.models import Duel, JevPace, JevUsage, end_of, today
from tests.duels.players import Browser, person, run_machine, run_out_of_time

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada(jev):
    browser = Browser(person())
    browser.start("jev", level="hard")
    return browser


def run_without_backoff(browser):
    for _ in range(3):
        Duel.objects.exclude(machine_due_at=None).update(machine_due_at=timezone.now())
        run_machine(browser.duel["id"])
    return browser.look()


def events_of(type_):
    events = (json.loads(event.line) for event in Duel.objects.get().events.order_by("seq"))
    return [event["data"] for event in events if event["type"] == type_]


@pytest.mark.once
@pytest.mark.parametrize("level", policy.LEVELS)
def test_the_journal_holds_each_exact_request_and_verifies(jev, level):
    browser = Browser(person())
    browser.start("jev", level=level, moves=256)
    duel = browser.finish()
    assert (duel["ranked"], duel["verified"], duel["opponent"]["name"]) == (True, True, "Jev")

    replay = verifier.verify(browser.bundle())
    model, rubrics = replay.manifest["model"], replay.manifest["rubrics"]
    states = [event["data"]["state"] for event in replay.attempts]
    assert [policy.build_request(model, state, rubrics) for state in states] == jev.requests
    assert sum(move.source == "jev" for move in replay.moves[1]) == len(jev.requests)
    assert set(jev.requests[0]["state"]) == {"board", "remainingMoves", "candidates"}
    assert "Ada" not in json.dumps(browser.bundle())


@pytest.mark.parametrize("mode", [500, 529, 429, "nonsense", b"<html>", b'{"answers": {"x": NaN}}'])
def test_three_failures_pause_and_retry_carries_on(ada, jev, mode):
    jev.mode = mode
    run_machine(ada.duel["id"])
    backoff = Duel.objects.get().machine_due_at - timezone.now()
    assert (len(jev.requests), ada.look()["opponent"]["paused"]) == (1, None)
    assert backoff < timedelta(seconds=0.75)

    assert "three tries" in run_without_backoff(ada)["opponent"]["paused"]
    assert [attempt["attempt"] for attempt in events_of("jev_attempt")] == [1, 2, 3]
    assert (ada.move(5)["you"]["round"], ada.duel["opponent"]["round"]) == (5, 0)

    jev.mode = "ok"
    assert ada.post("retry").json()["opponent"]["paused"] is None
    assert run_without_backoff(ada)["opponent"]["round"] == 5
    ada.post("resign")
    assert verifier.verify(ada.bundle()).ranked


def test_an_invalid_answer_is_kept_with_its_usage(ada, jev):
    jev.mode = "nonsense"
    run_machine(ada.duel["id"])
    [attempt] = events_of("jev_attempt")
    assert (attempt["status"], attempt["response"]) == (200, None)
    assert '"score":17' in attempt["rejected"]
    assert attempt["usage"]["input_tokens"] == JevUsage.objects.get(account=0).input_tokens > 0


def test_a_refusal_pauses_at_once_and_tells_staff_the_cause(ada, jev):
    jev.mode = 401
    assert "not your fault" in run_without_backoff(ada)["opponent"]["paused"]
    assert len(jev.requests) == 1
    assert "API key" in Duel.objects.get().pause_cause


def test_what_typesafe_says_of_the_account_reaches_staff_alone(ada, jev, admin_client):
    jev.has_credit = False
    assert "Acme" not in str(run_without_backoff(ada))
    assert "Acme Ltd has run out of credits" in admin_client.get("/admin/").text
    ada.post("resign")
    assert "HTTP 402" in str(bundle := ada.bundle())
    assert "Acme" not in str(bundle)


def test_retry_after_holds_the_whole_site(ada, jev):
    jev.mode, jev.headers = 429, {"Retry-After": "20"}
    run_machine(ada.duel["id"])
    jev.mode, jev.headers = "ok", {}
    other = Browser(person("Bo"))
    run_machine(other.start("jev")["id"])
    assert len(jev.requests) == 1
    for duel in Duel.objects.all():
        assert duel.machine_due_at > timezone.now() + timedelta(seconds=15)
        assert not duel.pause


def test_a_long_retry_after_pauses_and_resumes_by_itself(ada, jev):
    jev.mode, jev.headers = 429, {"retry-after-ms": "90000"}
    assert "by itself" in run_without_backoff(ada)["opponent"]["paused"]
    tasks.sweep()
    assert ada.look()["opponent"]["paused"]

    jev.mode, jev.headers = "ok", {}
    JevPace.objects.update(held_until=timezone.now())
    Duel.objects.update(resumes_at=timezone.now())
    tasks.sweep()
    ada.move()
    assert run_without_backoff(ada)["opponent"]["round"] == 1


def test_all_duels_share_one_pace(settings):
    settings.JEV_REQUESTS_PER_MINUTE = 60
    started = time.monotonic()
    waits = [budget.reserve_slot() for _ in range(2)]
    assert waits[0] == 0
    assert 1 - (time.monotonic() - started) <= waits[1] <= 1
    settings.JEV_REQUESTS_PER_MINUTE = 1
    budget.reserve_slot()
    with pytest.raises(budget.NotNow):
        budget.reserve_slot()


def test_a_player_gets_a_fifth_of_the_day_and_resumes_tomorrow(ada, jev, settings):
    settings.JEV_DAILY_REQUESTS = 50
    assert "share" in run_without_backoff(ada)["opponent"]["paused"]
    assert len(jev.requests) == 10
    assert Duel.objects.get().resumes_at == end_of(today())
    ada.post("retry")
    assert run_without_backoff(ada)["opponent"]["paused"]
    assert len(jev.requests) == 10
    assert ada.send("/api/v1/duels", opponent="jev").json()["error"] == "jev_unavailable"
    assert Browser(person("Bo")).send("/api/v1/duels", opponent="jev").status_code == 201


def test_new_duels_stop_at_four_fifths_of_the_cap_and_the_rest_at_the_cap(ada, jev, settings):
    settings.JEV_DAILY_REQUESTS = 100
    JevUsage.objects.create(day=today(), account=JevUsage.SITE, requests=79)
    assert Browser(person("Bo")).send("/api/v1/duels", opponent="jev").status_code == 201
    JevUsage.objects.update(requests=97)
    assert Browser(person("Cy")).send("/api/v1/duels", opponent="jev").status_code == 409
    assert "This site has used" in run_without_backoff(ada)["opponent"]["paused"]
    assert len(jev.requests) == 3


def test_the_switch_ends_ranking_for_good(ada, jev):
    ada.move(3)
    run_machine(ada.duel["id"])
    duel = ada.post("switch-to-practice").json()
    assert not duel["ranked"]
    assert (duel["opponent"]["kind"], duel["opponent"]["name"]) == ("engine", "Engine")
    assert ada.post("retry").status_code == 409

    asked = len(jev.requests)
    duel = ada.finish()
    assert (duel["verified"], duel["published"], len(jev.requests)) == (True, False, asked)
    sources = [move.source for move in verifier.verify(ada.bundle()).moves[1]]
    assert set(sources[:19]) <= {"jev", "forced"}
    assert set(sources[19:]) == {"engine"}


@pytest.mark.parametrize("action", ["switch-to-practice", "resign"])
def test_one_worker_holds_the_seat_until_its_lease_is_revoked(ada, action):
    claimed = lease.claim(ada.duel["id"], timedelta(minutes=1))
    with pytest.raises(lease.LeaseLost):
        lease.claim(ada.duel["id"], timedelta(minutes=1))
    ada.post(action)
    with pytest.raises(lease.LeaseLost), lease.still_held(claimed):
        pass


def test_a_pause_expires_after_a_week_and_nobody_loses(ada, jev):
    jev.mode = 403
    run_machine(ada.duel["id"])
    ada.move()
    duel = Duel.objects.get()
    assert (duel.deadlines[0], (duel.deadlines[1] - timezone.now()).days) == (None, 6)
    run_out_of_time(seat=1)
    tasks.sweep()
    assert (ada.look()["status"], ada.duel["outcome"]) == ("expired", None)
    assert verifier.verify(ada.bundle()).ended


def test_losing_the_key_pauses_rather_than_substitutes(ada, settings):
    settings.TYPESAFE_API_KEY = ""
    ada.move()
    rival = run_without_backoff(ada)["opponent"]
    assert (rival["round"], rival["kind"], bool(rival["paused"])) == (0, "jev", True)


def test_with_no_key_the_page_and_the_api_say_how_to_turn_jev_on(client):
    assert "TYPESAFE_API_KEY" in client.get("/play").text
    assert "TYPESAFE_API_KEY" in Browser().send("/api/v1/duels", opponent="jev").json()["message"]


def test_who_may_play_jev(jev, settings):
    assert not Browser().start("jev")["ranked"]
    settings.JEV_FOR_GUESTS = False
    assert "signed in" in Browser().send("/api/v1/duels", opponent="jev").json()["message"]
    SiteOptions.objects.update(jev_needs_launch=True)
    assert "/2048" in Browser(person()).send("/api/v1/duels", opponent="jev").json()["message"]


def test_once_the_players_board_is_done_a_failure_is_retried_without_them(ada, jev):
    jev.mode = 503
    run_without_backoff(ada)
    assert Duel.objects.get().resumes_at is None
    ada.move(2048)
    assert Duel.objects.get().resumes_at < timezone.now() + timedelta(minutes=11)

    jev.mode = "ok"
    Duel.objects.update(resumes_at=timezone.now())
    tasks.sweep()
    assert Duel.objects.get().machine_due_at
    assert ada.look()["opponent"]["paused"] is None
