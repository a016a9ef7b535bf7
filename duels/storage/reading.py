"""Reads duels by their ids, in plain SQL: the ORM takes longer to compose these queries than the
database does to run them, and moves wait meanwhile."""

from collections import defaultdict
from collections.abc import Collection
from uuid import UUID

from arcade.accounts.models import Player
from arcade.base.errors import NotFound
from duels.models import Duel, Seat


def read_duels(duel_ids: Collection[UUID], lock: str = "") -> dict[UUID, Duel]:
    sql = f"SELECT * FROM duels_duel WHERE id IN ({_gaps(duel_ids)}) ORDER BY id {lock}"
    return {duel.pk: duel for duel in Duel.objects.raw(sql, _keys(duel_ids))}


def read_seated(duel_ids: Collection[UUID]) -> dict[UUID, Duel]:
    """With their seats, whose players are read only if they are asked for."""
    duels = read_duels(duel_ids)
    sql = f"SELECT * FROM duels_seat WHERE duel_id IN ({_gaps(duel_ids)}) ORDER BY number"
    seating = defaultdict(list)
    for seat in Seat.objects.raw(sql, _keys(duel_ids)):
        seating[seat.duel_id].append(seat)
    for duel in duels.values():
        duel.seating = seating[duel.pk]
    return duels


def find_for(viewer: Player | None, duel_id: UUID) -> Duel:
    for duel in read_seated([duel_id]).values():
        return seat_known(viewer, duel)
    raise NotFound


def seat_known(player: Player | None, duel: Duel) -> Duel:
    """Saves a query for a player who has been read already."""
    if (seat := duel.seat_of(player)) is not None:
        duel.seating[seat].player = player
    return duel


def _keys(duel_ids: Collection[UUID]) -> list[str]:
    return [Duel._meta.pk.to_python(duel_id).hex for duel_id in duel_ids]


def _gaps(keys: Collection[UUID]) -> str:
    return ", ".join(["%s"] * len(keys))
