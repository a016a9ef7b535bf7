"""What happens to a duel while the engine thinks about it."""

from itertools import cycle
from threading import Event

import pytest

from arcade.base.background import Gathering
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
    tasks.play_engine(*duel_ids)
    reached = [Duel.objects.get(pk=each).match.seats[1].board.round for each in duel_ids[1:]]
    assert reached == [0, 16, 16]
    for player, level in zip(players[2:], ["easy", "hard"], strict=True):
        assert player.finish()["verified"]
        first = verifier.verify(player.bundle()).moves[1][:16]
        assert [move.direction for move in first] == [choose(move.before, level) for move in first]


def test_a_crowds_openings_go_in_few_tasks_and_none_is_lost(
    monkeypatch, django_capture_on_commit_callbacks
):
    gathering, sent = Gathering("open"), []
    monkeypatch.setattr(gathering, "enqueue", lambda *keys: sent.append(keys))
    keys = list(map(str, range(40)))
    with django_capture_on_commit_callbacks() as after_commit:
        for key in keys:
            gathering.add_on_commit(key)
    assert not gathering.waiting

    all_are_in = Event()
    gathering.thread.submit(all_are_in.wait, 30)
    for callback in after_commit:
        callback()
    all_are_in.set()
    gathering.thread.shutdown()
    assert [list(some) for some in sent] == [keys[:16], keys[16:32], keys[32:]]
