"""Summit, its clock, and taking the win, through the API."""

import copy
from datetime import UTC, datetime, timedelta

import pytest

from duels import tasks
from duels.actions import packing
from duels.game.minds import engine
from duels.game.record import chain, manifest, verifier
from duels.game.record.bundle import Invalid
from duels.game.record.chain import EventType
from duels.game.record.manifest import Opponent
from duels.game.record.scribe import Scribe
from duels.game.rules.board import legal_moves
from duels.game.rules.formats import SUMMIT
from duels.game.rules.match import Source
from duels.models import Duel
from leaderboards.models import Result
from tests.duels.players import Browser, agent, is_playing, person, run_down_clock, run_machine

pytestmark = pytest.mark.django_db


def friends(**terms):
    ada, bo = Browser(person("Ada")), Browser(person("Bo"))
    bo.join(ada.start("friend", **terms))
    ada.look()
    return ada, bo


def flag(player):
    run_down_clock(player.duel["id"])
    tasks.sweep()
    return player.look()


def test_a_summit_starts_from_the_crowded_board_with_the_clock_at_rest():
    duel = Browser().start(format=" Summit ")
    assert (duel["format"], duel["goal"], duel["moves"]) == ("summit", 8192, 256)
    assert duel["you"]["cells"][11:] == [256, 4096, 2048, 1024, 512]
    assert sum(map(bool, duel["you"]["cells"])) == 7
    assert duel["you"]["clock"] == {"left_ms": 300_000, "running": False}
    assert duel["opponent"]["clock"] is None


def test_a_classic_duel_is_the_default_and_has_no_clock():
    duel = Browser().start()
    assert (duel["format"], duel["goal"], duel["you"]["clock"]) == ("classic", None, None)


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"format": "summit", "moves": 2048}, "classic"),
        ({"format": "sprint"}, "summit"),
        ({"opponent": "anyone", "format": "classic"}, "Summit"),
        ({"opponent": "anyone", "level": "easy"}, "level"),
    ],
)
def test_terms_that_do_not_go_together_are_refused(terms, cause):
    refusal = Browser().send("/api/v1/duels", **terms)
    assert refusal.status_code == 422
    assert cause in refusal.json()["message"]


def test_making_8192_ends_the_board_and_stays_off_the_score_boards():
    ada = Browser(person())
    while not ada.duel or ada.duel["you"]["status"] != "summit":  # The master falls now and then.
        ada.start(format="summit", level="easy")
        ada.climb()
    duel = ada.finish()
    assert (duel["status"], duel["verified"], duel["counts_on"]) == ("finished", True, None)
    assert not Result.objects.exists()
    assert 8192 in verifier.verify(ada.bundle()).match.seats[0].board.cells
    again = ada.post("rematch").json()
    assert (again["format"], again["opponent"]["level"]) == ("summit", "easy")


def test_a_summit_against_jev_verifies_and_is_not_ranked(jev, short_lived_jev):
    ada = Browser(person())
    assert not ada.start("jev", format="summit")["ranked"]
    assert (ada.finish()["verified"], ada.duel["published"]) == (True, False)


def test_the_engine_takes_over_a_summit_from_jev(jev):
    ada = Browser(person())
    ada.start("jev", level="jev", format="summit")
    assert ada.post("switch-to-practice").json()["opponent"]["level"] == "master"
    assert ada.finish()["verified"]


def test_the_clock_runs_from_the_first_move_and_freezes_the_board_with_no_forfeit():
    ada, bo = friends(format="summit")
    assert ada.climb(12)["you"]["clock"]["running"]
    assert not bo.look()["you"]["clock"]["running"]
    seen = flag(ada)
    assert (seen["you"]["status"], seen["you"]["left"]) == ("out_of_time", None)
    assert (seen["status"], seen["outcome"], seen["deadline"]) == ("active", None, None)
    assert ada.post("moves", round=12, direction="left").status_code == 409

    assert bo.move()["opponent"]["status"] == "playing"  # Her flag is beyond his horizon.
    assert flag(bo)["status"] == "finished"
    assert ada.finish()["outcome"] == "win"
    before = ada.bundle()
    packing.pack(ada.duel["id"])
    assert Duel.objects.get().packed
    assert ada.bundle() == before


@pytest.mark.parametrize("action", ["moves", "resign"])
def test_acting_after_the_flag_but_before_the_sweep_only_freezes_the_board(action):
    ada, _ = friends(format="summit")
    ada.move()
    run_down_clock(ada.duel["id"])
    you = ada.post(action, round=1, directions=["up", "left", "right"]).json()["you"]
    assert (you["status"], you["round"], you["left"]) == ("out_of_time", 1, None)


def test_an_agent_has_no_clock():
    bot = agent()
    bot.start(format="summit")
    assert bot.move()["you"]["clock"] is None
    assert Duel.objects.get().match.seats[0].flag_at is None


@pytest.mark.once
@pytest.mark.parametrize("terms", [{}, {"moves": 256}, {"format": "summit"}])
def test_a_player_may_stop_once_they_see_their_rival_done_and_behind(terms):
    while True:
        ada, bo = friends(**terms)
        assert ada.post("stop").json()["error"] == "undecided"
        bo.post("moves", round=0, directions=["up", "right", "down", "left"] * 64)
        while is_playing(ada.look()) and not ada.duel["can_stop"]:
            assert ada.post("stop").status_code == 409
            ada.climb(4)
        if ada.duel["can_stop"]:  # Now and then he lasts as long as she does.
            break
    assert ada.duel["opponent"]["status"] != "playing"
    assert ada.duel["you"]["score"] > ada.duel["opponent"]["score"]
    assert bo.post("stop").status_code == 409

    duel = ada.post("stop").json()
    assert (duel["status"], duel["outcome"]) == ("finished", "win")
    assert duel["you"]["status"] == "stopped"
    assert ada.post("stop").status_code == 200
    assert ada.finish()["verified"]


def test_stopping_against_the_engine_puts_the_score_on_its_board():
    ada = Browser(person())
    while not (ada.duel and ada.duel["can_stop"]):
        if not (ada.duel and is_playing(ada.duel)):
            ada.start(level="easy")
        run_machine(ada.duel["id"])
        ada.climb(16)
    ada.post("stop")
    assert ada.finish()["published"]
    assert Result.objects.latest("pk").score == ada.duel["you"]["score"]


class TestTheVerifier:
    START = datetime(2027, 1, 1, tzinfo=UTC)

    def journal(self, *seconds):
        """Seat 0 moves at these times."""
        times = iter(self.START + timedelta(seconds=at) for at in (0, *seconds))
        terms = manifest.build(Opponent.ENGINE, next(iter(engine.LEVELS)), 256, rules=SUMMIT)
        scribe = Scribe.begin(terms, bytes(32), Source.PERSON, clock=lambda: next(times))
        for _ in seconds:
            scribe.move(0, legal_moves(scribe.board(0).cells)[0])
        return scribe

    def with_last_event(self, scribe, seconds, type_=None, **data):
        bundle = copy.deepcopy(scribe.bundle())
        last = bundle["events"].pop()
        forged = chain.seal(
            *(last["duelId"], last["seq"], EventType(type_ or last["type"]), last["data"] | data),
            parent_seq=last["parentSeq"],
            prev_hash=last["prevHash"],
            at=self.START + timedelta(seconds=seconds),
        )
        return bundle | {"events": [*bundle["events"], forged], "head": forged["hash"]}

    def test_takes_a_move_in_the_last_millisecond(self):
        assert verifier.verify(self.journal(100, 399.9999).bundle()).match.is_playing(0)

    def test_refuses_a_move_after_the_flag(self):
        with pytest.raises(Invalid, match="out of time"):
            verifier.verify(self.with_last_event(self.journal(100, 200), 400))

    def test_refuses_a_flag_before_its_time(self):
        flagged = self.journal(100, 400)
        assert verifier.verify(flagged.bundle()).match.status_of(0) == "out_of_time"
        with pytest.raises(Invalid, match="not out of time"):
            verifier.verify(self.with_last_event(flagged, 399))

    def test_refuses_a_stop_in_an_undecided_duel(self):
        with pytest.raises(Invalid, match="could not see"):
            verifier.verify(self.with_last_event(self.journal(100, 400), 150, status="stopped"))
