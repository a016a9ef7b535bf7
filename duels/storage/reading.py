"""Reads duels by their ids, in plain SQL: the ORM takes longer to compose these queries than the
database does to run them, and moves wait meanwhile."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from duels.models import Duel, Seat


def read_duels(duel_ids: Collection[UUID], lock: str = "") -> dict[UUID, Duel]:
    sql = f"SELECT * FROM duels_duel WHERE id IN ({_gaps(duel_ids)}) ORDER BY id {lock}"
    return {duel.pk: duel for duel in Duel.objects.raw(sql, [key.hex for key in duel_ids])}


def read_seated(duel_ids: Collection[UUID]) -> dict[UUID, Duel]:
    """With their seats, whose players are read only if they are asked for."""
    duels = read_duels(duel_ids)
    sql = f"SELECT * FROM duels_seat WHERE duel_id IN ({_gaps(duel_ids)}) ORDER BY number"
    seating = defaultdict(list)
    for seat in Seat.objects.raw(sql, [key.hex for key in duel_ids]):
        seating[seat.duel_id].append(seat)
    for duel in duels.values():
        duel.seating = seating[duel.pk]
    return duels


def _gaps(keys: Collection[UUID]) -> str:
    return ", ".join(["%s"] * len(keys))
