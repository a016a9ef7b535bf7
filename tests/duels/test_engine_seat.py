from datetime import timedelta

import pytest
from django.utils import timezone

from duels import tasks
from duels.game.minds import engine
from duels.machines import lease
from duels.models import Duel
from tests.duels.players import Browser


@pytest.mark.django_db
def test_a_slow_worker_hands_in_its_moves_before_its_seat_is_free(monkeypatch):
    duel_id = Browser().start()["id"]
    clock, choose, was_free = [timezone.now()], engine.choose, []

    def choose_slowly(*position):
        clock[0] += timedelta(seconds=3)
        was_free.append(Duel.objects.filter(lease.is_free(clock[0])).exists())
        return choose(*position)

    monkeypatch.setattr(timezone, "now", lambda: clock[0])
    monkeypatch.setattr(engine, "choose", choose_slowly)
    for _ in range(3):
        tasks.play_engine(duel_id)
    assert not any(was_free)
    assert Duel.objects.get().match.seats[1].board.round == len(was_free) >= 3
