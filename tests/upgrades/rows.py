"""Checks of an upgraded database, for `tile-arcade shell` to run."""

from duels.models import Duel


def check_seats():
    ended = Duel.objects.exclude(ended_at=None)
    assert ended
    for duel in Duel.objects.all():
        sources = [seat.source for seat in duel.match.seats if seat.source]
        assert [seat.source for seat in duel.seating] == sources, duel
        for seat in duel.seating:
            result = duel.match.result_of(seat.number) or {"ending": "", "score": None}
            assert {name: getattr(seat, name) for name in result} == result, duel
    assert Duel.objects.filter(seats__attempt_day__isnull=False).count() == 2
