"""What happens to a duel while the engine thinks about it."""

from itertools import cycle

import pytest

from duels import tasks
from duels.game.minds.engine import choose
from duels.game.record import verifier
from duels.machines import engine
from duels.models import Duel
from tests.duels.players import Browser

pytestmark = pytest.mark.django_db


@pytest.fixture
def think_while(monkeypatch):
    def think_while(duel_id, meanwhile):
        def run(function, *arguments):
            monkeypatch.undo()
            played = engine.THINKING.run(function, *arguments)
            meanwhile()
            return played

        monkeypatch.setattr(engine.THINKING, "run", run)
        tasks.play_engine(duel_id)
        return [seat.board.round for seat in Duel.objects.get().match.seats]

    return think_while


def test_the_engines_moves_go_after_those_that_the_player_made_meanwhile(think_while):
    ada = Browser()
    assert think_while(ada.start(moves=256)["id"], lambda: ada.move(3)) == [3, 16]
    assert ada.finish()["verified"]


def test_two_workers_make_each_move_once(think_while):
    ada = Browser()
    duel_id = ada.start(moves=256)["id"]

    def other_worker():
        tasks.play_engine(duel_id)
        ada.move(12)  # Which wakes the engine again.

    assert think_while(duel_id, other_worker) == [12, 16]
    assert ada.finish()["verified"]


def test_nothing_is_written_after_a_resignation(think_while):
    ada = Browser()
    assert think_while(ada.start()["id"], lambda: ada.post("resign")) == [0, 0]
    assert ada.finish()["verified"]


def test_one_task_opens_many_duels_and_passes_over_any_that_has_gone():
    players = [Browser() for _ in range(4)]
    duel_ids = [
        each.start(level=level, moves=256)["id"]
        for each, level in zip(players, cycle(["easy", "hard"]))
    ]
    Duel.objects.filter(pk=duel_ids[0]).delete()
    players[1].post("resign")
    for duel_id in duel_ids:
        tasks.play_engine(duel_id)
    reached = [Duel.objects.get(pk=each).match.seats[1].board.round for each in duel_ids[1:]]
    assert reached == [0, 16, 16]
    for player, level in zip(players[2:], ["easy", "hard"], strict=True):
        assert player.finish()["verified"]
        first = verifier.verify(player.bundle()).moves[1][:16]
        assert [move.direction for move in first] == [choose(move.before, level) for move in first]
