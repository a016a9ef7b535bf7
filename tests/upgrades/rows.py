"""Checks of an upgraded database, for `tile-arcade shell` to run."""

from django.db import transaction

from duels.models import Duel


def check_seats():
    ended = Duel.objects.exclude(ended_at=None)
    assert ended
    for key in Duel.objects.values_list("pk", flat=True):
        with transaction.atomic():  # The site is running, and may end a duel between two reads.
            check_duel(Duel.objects.select_for_update().get(pk=key))
    assert Duel.objects.filter(seats__attempt_day__isnull=False).count() == 2


def check_duel(duel):
    sources = [seat.source for seat in duel.match.seats if seat.source]
    assert [seat.source for seat in duel.seating] == sources, duel
    for seat in duel.seating:
        result = duel.match.result_of(seat.number) or {"ending": "", "score": None}
        assert {name: getattr(seat, name) for name in result} == result, duel
