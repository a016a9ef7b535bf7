"""Play anyone: who is seated with whom, and what no way of leaving can dodge."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db.models import F
from django.utils import timezone

from arcade.accounts.models import HiddenPlayer
from arcade.operations import erasure
from duels import tasks
from duels.actions import outages
from duels.models import Duel, Seat, Uptime
from leaderboards.ratings.pairing import actions
from leaderboards.ratings.pairing.models import OpenRun
from leaderboards.ratings.pairing.tasks import hand_old_runs_to_the_engine
from tests.duels.players import Browser, agent, person, run_down_clock, run_out_of_time
from tests.duels.remote import Remote
from tests.site import Site, wait_for

pytestmark = pytest.mark.django_db


def leave_a_run(player, moves=10):
    player.start("anyone")
    if moves:
        player.climb(moves)
    return player.post("resign").json()


def let_an_hour_pass():
    OpenRun.objects.update(opened_at=F("opened_at") - timedelta(hours=1))
    hand_old_runs_to_the_engine()


def test_the_first_to_come_plays_at_once_and_the_next_meets_their_run():
    ada, bo = Browser(person("Ada")), Browser(person("Bo"))
    run = leave_a_run(ada)
    assert (run["status"], run["pairing"], run["format"]) == ("active", "open", "summit")
    assert (run["outcome"], run["opponent"]["kind"]) == (None, "anyone")

    met = bo.start("anyone")
    assert (met["id"], met["pairing"], met["opponent"]["name"]) == (run["id"], "earlier", "Ada")
    assert (met["opponent"]["left"], met["opponent"]["round"]) == (None, 0)
    assert bo.climb(40)["can_stop"]
    assert bo.post("stop").json()["outcome"] == "win"
    assert (ada.finish()["outcome"], ada.duel["verified"]) == ("loss", True)
    assert Duel.objects.get().is_rated


def test_two_who_are_there_together_are_told_so():
    ada, bo = Browser(), Browser()
    ada.start("anyone")
    assert bo.start("anyone")["pairing"] == ada.look()["pairing"] == "live"


def test_a_resigned_board_must_still_be_beaten():
    ada, bo = Browser(), Browser()
    leave_a_run(ada, 40)
    leave_a_run(bo, 1)
    assert (ada.look()["status"], ada.duel["outcome"]) == ("finished", "win")


def test_a_seat_is_final():
    ada = Browser()
    run = ada.start("anyone")
    assert ada.start("anyone")["id"] == ada.post("rematch").json()["id"] == run["id"]
    assert ada.post("cancel").json()["error"] == "seat_is_final"
    assert ada.post("share").status_code == 409
    assert Browser().join(run | {"invite": ""}).status_code == 404


def test_the_clock_of_one_who_never_moves_starts_after_a_minute():
    ada, bo = Browser(), Browser()
    leave_a_run(ada)
    assert not bo.start("anyone")["you"]["clock"]["running"]
    run_down_clock(bo.duel["id"], 295)
    assert bo.look()["you"]["clock"]["running"]
    run_down_clock(bo.duel["id"])
    tasks.sweep()
    assert (bo.finish()["outcome"], bo.duel["verified"]) == ("loss", True)


def test_an_agent_that_walks_away_is_frozen_where_it_stood():
    first, second = agent("first"), agent("second")
    first.start("anyone")
    first.climb(40)
    leave_a_run(second, 1)
    run_out_of_time(0)
    tasks.sweep()
    assert (first.finish()["outcome"], first.duel["you"]["left"]) == ("win", "expired")
    assert first.duel["verified"]


def test_people_guests_and_agents_never_meet():
    for player in (Browser(person()), Browser(), agent()):
        assert leave_a_run(player)["pairing"] == "open"


def test_the_nearest_run_is_taken_and_a_distant_one_never():
    runs = {}
    for rating in (1100, 1400, 1550, 1900):
        runs[rating] = leave_a_run(Browser(), 0)["id"]
        OpenRun.objects.filter(pk=runs[rating]).update(rating=rating, pool="aside")
    OpenRun.objects.update(pool="guest")
    met = [Browser().start("anyone") for _ in range(3)]
    assert [duel["id"] for duel in met[:2]] == [runs[1550], runs[1400]]
    assert met[2]["pairing"] == "open"


def test_a_run_that_nobody_takes_in_an_hour_goes_to_the_nearest_level():
    ada = Browser(person())
    leave_a_run(ada)
    hand_old_runs_to_the_engine()
    assert ada.look()["pairing"] == "open"
    let_an_hour_pass()
    duel = ada.finish()
    assert (duel["pairing"], duel["opponent"]["level"]) == ("engine", actions.level_nearest(1500))
    assert (duel["status"], duel["verified"], duel["published"]) == ("finished", True, False)
    assert duel["opponent"]["status"] != "playing"
    assert Browser(person()).start("anyone")["pairing"] == "open"


def test_with_three_runs_open_the_engine_sits_down_at_once():
    ada = Browser()
    assert [leave_a_run(ada, 0)["pairing"] for _ in range(4)] == ["open"] * 3 + ["engine"]
    assert ada.finish()["verified"]


def test_a_pair_meets_five_times_a_day_at_most():
    ada, bo = Browser(), Browser()
    pairings = [leave_a_run(ada, 0) and leave_a_run(bo, 0)["pairing"] for _ in range(6)]
    assert pairings == ["earlier"] * 5 + ["open"]
    Duel.objects.update(played_at=F("played_at") - timedelta(days=1))
    assert bo.start("anyone")["pairing"] == "earlier"


def test_a_hidden_player_meets_only_the_engine():
    ada, bo = Browser(person("Ada")), Browser(person("Bo"))
    leave_a_run(ada)
    HiddenPlayer.objects.create(player=ada.player, reason="aided")
    assert leave_a_run(bo)["pairing"] == "open"
    assert ada.start("anyone")["pairing"] == "engine"


def test_erasure_takes_an_open_run_and_leaves_a_rival_their_duel():
    ada, bo = Browser(person("Ada")), Browser(person("Bo"))
    leave_a_run(ada)
    bo.start("anyone")
    ada.start("anyone")
    erasure.erase(ada.player, ada.player.discord_id, by="a test")
    assert not OpenRun.objects.exists()
    assert Duel.objects.count() == 1
    assert bo.finish()["verified"]


class TestAnOutage:
    def site_was_up(self, *stretches):
        now = timezone.now()
        for began, ended in stretches:
            began_at, seen_at = now - timedelta(seconds=began), now - timedelta(seconds=ended)
            Uptime.objects.create(began_at=began_at, seen_at=seen_at)
        outages.note_pulse()

    def flagged_duel(self, first_moves, second_moves):
        ada, bo = Browser(), Browser()
        leave_a_run(ada, first_moves)
        bo.start("anyone")
        bo.climb(second_moves)
        run_down_clock(bo.duel["id"])
        return bo

    @pytest.mark.parametrize(
        ("stretches", "is_rated"),
        [
            ([(9000, 0)], True),
            ([(9000, 500), (400, 0)], True),  # Before the clock began.
            ([(9000, 200), (180, 0)], False),
            ([(9000, 200)], False),  # Only now is it back.
        ],
    )
    def test_on_the_losers_time_voids_the_rating(self, stretches, is_rated):
        bo = self.flagged_duel(40, 1)
        self.site_was_up(*stretches)
        tasks.sweep()
        assert bo.finish()["outcome"] == "loss"
        assert Duel.objects.get().is_rated == is_rated

    def test_takes_no_win_away(self):
        bo = self.flagged_duel(1, 40)
        self.site_was_up((9000, 200))
        tasks.sweep()
        assert bo.finish()["outcome"] == "win"
        assert Duel.objects.get().is_rated

    @pytest.mark.django_db(transaction=True)
    def test_is_noticed_by_a_real_server(self, site):
        wait_for(Uptime.objects.exists, 20, "a pulse")
        began_at = Uptime.objects.get().began_at
        wait_for(lambda: Uptime.objects.get().seen_at > began_at, 20, "another")
        site.kill("web")
        later = Uptime.objects.get().seen_at + timedelta(seconds=6)
        assert outages.was_down_between(began_at, later)
        assert not outages.was_down_between(began_at, later - timedelta(seconds=2))


@pytest.mark.django_db(transaction=True)
def test_twenty_who_tap_at_once_each_get_one_seat(site):
    """Each taps twice. The full set-up shares them between two web processes."""
    second = Site(site.data_dir, DATABASE_URL=site.env.get("DATABASE_URL", ""))
    servers = [site, second if site.is_full else site]
    if site.is_full:
        second.start("web")
    try:
        people = [person(f"Player {number}") for number in range(20)]
        cookies = [{"sessionid": Browser(each).client.session.session_key} for each in people]
        tabs = [Remote(server, cookie) for cookie in cookies for server in servers]
        together = Barrier(len(tabs))

        def tap(tab):
            together.wait()
            return tab.start("anyone")["id"]

        with ThreadPoolExecutor(len(tabs)) as threads:
            duels = list(threads.map(tap, tabs))
    finally:
        second.stop()
    assert duels[::2] == duels[1::2]
    assert sorted(Seat.objects.values_list("player", flat=True)) == [each.pk for each in people]
    assert Duel.objects.count() == 10
    assert not OpenRun.objects.exists()
