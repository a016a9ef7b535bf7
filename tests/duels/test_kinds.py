import pytest

from duels.models import Duel, DuelKind
from tests.duels.players import Browser, person
from tests.leaderboards.evening import Evening


@pytest.mark.django_db
def test_each_way_of_starting_gives_its_kind_and_seats(pass_days):
    night = Evening(pass_days, "Bo", "Cy")
    night.begin()
    night.enter(night.players[0])
    ada = Browser(person())
    started = {
        DuelKind.PICKED: ada.start("engine"),
        DuelKind.INVITED: ada.start("friend"),
        DuelKind.PAIRED: ada.start("anyone"),
        DuelKind.DAILY: ada.start(daily="today"),
        DuelKind.NIGHT: night.players[0].duel,
        DuelKind.ENDLESS: ada.start_counted(),
    }
    assert list(started) == list(DuelKind)
    for kind, shown in started.items():
        duel = Duel.objects.get(pk=shown["id"])
        assert duel.kind is kind
        assert (shown["opponent"] is None) == (kind.seats == 1)
