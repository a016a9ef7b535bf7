"""Play anyone: who is seated with whom, and what no way of leaving can dodge."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db.models import F
from django.test import Client
from django.utils import timezone

from arcade.accounts.models import HiddenPlayer
from arcade.flows.signing_in import merge_guest
from arcade.operations import erasure
from duels import tasks
from duels.actions import outages
from duels.game.record import verifier
from duels.game.record.bundle import Invalid
from duels.game.record.scribe import Scribe
from duels.game.rules.board import Direction
from duels.models import Duel, Seat, Uptime
from leaderboards.models import RatedDuel, Rating
from leaderboards.ratings.pairing import actions
from leaderboards.ratings.pairing.models import Recording
from leaderboards.ratings.pairing.tasks import forget_old_recordings
from tests.duels.players import (
    Browser,
    agent,
    on_known_tiles,
    person,
    run_down_clock,
    run_machine,
    run_out_of_time,
)
from tests.duels.remote import Remote
from tests.leaderboards.rated import establish, record
from tests.site import Site, wait_for

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada():
    return Browser(person("Ada"))


@pytest.fixture
def bo():
    return Browser(person("Bo"))


def meets(player):
    """The true name of the rival that they are given, and give up against."""
    rival = Duel.objects.get(pk=player.start("anyone")["id"]).player_in(1)
    player.post("resign")
    player.finish(verify=False)
    return rival.name if rival else "Engine"


def test_the_first_to_come_plays_the_engine_and_the_next_races_that_run(ada, bo):
    run = record(ada)
    assert (run["opponent"]["level"], run["outcome"]) == (actions.level_nearest(1500), "win")
    before = Rating.objects.get().value

    met = bo.start("anyone")
    rival = met["opponent"]
    assert (met["pairing"], rival["source"]) == ("earlier", "recording")
    assert (rival["round"], rival["status"], rival["clock"]) == (0, "playing", None)
    assert rival["recorded_at"][:19] == Duel.objects.get(pk=run["id"]).started_at.isoformat()[:19]
    assert bo.climb(40, "harder")["opponent"]["round"] == 40
    last = bo.climb(level="harder")  # No worker has run.
    assert (last["status"], last["outcome"]) == ("finished", "loss")
    assert last["opponent"]["cells"] == run["you"]["cells"]

    assert bo.finish()["verified"]
    line = RatedDuel.objects.get(duel=met["id"])
    assert (line.player, line.rival, line.rival_value) == (bo.player, ada.player, before)
    assert Rating.objects.of(ada.player).value == before
    assert ada.client.get(bo.path).json()["rated"] is False


def test_a_bundle_says_that_it_is_a_recording_and_holds_the_whole_of_it(ada, bo):
    run = record(ada)
    meets(bo)
    bundle = bo.bundle()
    assert bundle["events"][1]["data"].keys() == {"seat", "source", "playedAt"}
    assert run["id"] not in json.dumps(bundle)  # Its address could open it.
    report = verifier.report(verifier.verify(bundle))
    assert any("a game that was played on" in doubt for doubt in report["not_checked"])

    cut_short = Scribe.begin(bundle["manifest"], bytes.fromhex(bundle["seed"]))
    first = Direction(bundle["events"][2]["data"]["direction"])
    cut_short.seat_recording([first], timezone.now() - timedelta(days=1))
    cut_short.move(0, first)
    with pytest.raises(Invalid, match="the recording stops before its board's end"):
        verifier.verify(cut_short.bundle())


def test_a_run_is_offered_to_three_others_once_each(ada, bo):
    record(ada)
    assert [meets(ada), meets(bo), meets(bo)] == ["Engine", "Ada", "Engine"]
    assert [meets(Browser(person())) for _ in range(3)] == ["Ada", "Ada", "Engine"]


def test_only_a_run_against_the_engine_that_was_played_out_is_offered(ada, bo):
    for way in ("resign", "stop"):
        with on_known_tiles():
            ada.start("anyone")
        ada.climb(100)
        run_machine(ada.duel["id"])
        assert ada.post(way).status_code == 200
        ada.finish()
        Rating.objects.all().delete()
    ada.start("engine", format="summit")
    ada.finish()
    assert not Recording.objects.exists()

    record(ada, "easy")
    bo.start("anyone")
    bo.finish()
    assert Recording.objects.get().player == ada.player


def test_a_run_is_on_offer_for_a_week(ada, bo, pass_days):
    record(ada)
    pass_days(7, seconds=-1)
    assert meets(bo) == "Ada"
    pass_days(seconds=1)
    assert meets(Browser(person())) == "Engine"
    forget_old_recordings()
    assert not Recording.objects.exists()


@pytest.mark.parametrize("sharer", ["its player", "a racer", "its player, before it is verified"])
def test_sharing_any_duel_on_a_seed_withdraws_its_run_for_good(sharer, ada, bo):
    ada.start("anyone")
    ada.finish(verify="verified" not in sharer)
    if sharer == "a racer":
        meets(bo)
    for visibility in ("link", "private"):
        (bo if sharer == "a racer" else ada).post("share", visibility=visibility)
    ada.finish()
    assert meets(Browser(person())) == "Engine"


def test_a_shared_run_opens_only_when_nobody_is_racing_it(ada, bo):
    record(ada)
    bo.start("anyone")
    assert ada.post("share", visibility="listed").json()["public"] is False

    def found():
        listed = ada.duel["id"] in bo.client.get(ada.player.get_absolute_url()).text
        return bo.client.get(f"{ada.path}/bundle").status_code, listed

    assert found() == (404, False)
    bo.post("resign")
    assert found() == (200, True)


def test_a_resigned_board_must_still_be_beaten(ada, bo):
    record(ada, "normal")
    bo.start("anyone")
    bo.climb(90)
    assert bo.post("resign").json()["outcome"] == "win"


def test_a_seat_is_final():
    ada = Browser()
    run = ada.start("anyone")
    assert ada.start("anyone")["id"] == ada.post("rematch").json()["id"] == run["id"]
    assert ada.post("cancel").json()["error"] == "seat_is_final"
    assert ada.post("share").status_code == 409
    assert Browser().join(run | {"invite": ""}).status_code == 404


def test_the_clock_of_one_who_never_moves_starts_after_a_minute(ada, bo):
    record(ada)
    assert not bo.start("anyone")["you"]["clock"]["running"]
    run_down_clock(bo.duel["id"], 295)
    assert bo.look()["you"]["clock"]["running"]
    run_down_clock(bo.duel["id"])
    tasks.sweep()
    assert bo.finish()["outcome"] == "loss"


def test_an_agent_that_walks_away_is_frozen_where_it_stood():
    first, second = agent("first"), agent("second")
    record(first, "normal")
    second.start("anyone")
    second.climb(90)
    run_out_of_time(0)
    tasks.sweep()
    assert (second.finish()["outcome"], second.duel["you"]["status"]) == ("win", "stopped")
    assert second.duel["verified"]


def test_people_guests_and_agents_never_meet(ada, bo):
    guest = Browser()
    for player in (agent(), bo, guest):
        record(player)
    merge_guest(Duel.objects.get(pk=guest.duel["id"]).player_in(0), ada.player)
    assert meets(Browser()) == "Engine"


def test_the_nearest_run_is_taken_and_the_less_sure_a_rating_the_further_it_reaches(bo):
    for rating in (800, 900, 1400, 1550):
        Rating.objects.update(value=F("value") + 5000)  # Out of the next one's reach.
        record(player := Browser(person(str(rating))))
        Rating.objects.filter(player=player.player).update(value=rating)
    for rating in Rating.objects.all():
        Rating.objects.filter(pk=rating.pk).update(value=int(rating.player.name))
    assert [meets(bo) for _ in range(4)] == ["1550", "1400", "900", "Engine"]
    settled = Browser(establish(person(), 1500))
    assert [meets(settled) for _ in range(3)] == ["1550", "1400", "Engine"]


def test_two_newcomers_meet_again_but_twice_a_day_at_most(ada, bo, pass_days):
    for _ in range(3):
        record(ada)
        Rating.objects.update(value=1675)
    met = [meets(bo), bo.finish()["verified"], meets(bo), meets(bo)]
    assert met == ["Ada", True, "Ada", "Engine"]
    pass_days(1)
    assert meets(bo) == "Ada"


def test_a_hidden_player_meets_only_the_engine(ada, bo):
    record(ada)
    HiddenPlayer.objects.create(player=ada.player, reason="aided")
    record(bo)
    assert meets(ada) == "Engine"


@pytest.mark.parametrize("who", ["its player", "a racer"])
def test_erasure_withdraws_a_run_and_leaves_the_other_their_duel(who, ada, bo):
    run = record(ada)
    bo.start("anyone")
    erased, other = (ada, bo) if who == "its player" else (bo, ada)
    erasure.erase(erased.player, erased.player.discord_id, by="a test")
    assert not Recording.objects.exists()
    assert Duel.objects.filter(pk=run["id"]).exists() == (other is ada)
    other.duel = bo.duel
    assert other.finish()["verified"]
    assert erased.player.name not in json.dumps(other.duel)
    assert Client().get(bo.path).status_code == 404


class TestAnOutage:
    def site_was_up(self, *stretches):
        now = timezone.now()
        for began, ended in stretches:
            began_at, seen_at = now - timedelta(seconds=began), now - timedelta(seconds=ended)
            Uptime.objects.create(began_at=began_at, seen_at=seen_at)
        outages.note_pulse()

    def flagged_duel(self, moves):
        with on_known_tiles():
            (bo := Browser()).start("anyone")
        bo.climb(moves)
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
        bo = self.flagged_duel(1)
        self.site_was_up(*stretches)
        tasks.sweep()
        assert bo.finish()["outcome"] == "loss"
        assert Duel.objects.get().is_rated == is_rated

    def test_takes_no_win_away(self):
        bo = self.flagged_duel(90)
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
        record(Browser(person("Ada")))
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
    assert len(set(duels)) == Duel.objects.count() - 1 == 20
    assert Seat.objects.filter(source="recording").count() == 3
