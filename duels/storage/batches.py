"""Locks, reads and saves the duels of a batch of moves, in plain SQL.

A move needs a duel, its seats and their players, which are over 100 columns. Turning those into
models costs more than all the rest of the move, and a move changes only five of them. So the
database gives the others as one piece of text, the duel's fingerprint. While that stays the same,
the models that were made for the last move are still true, and are used again.
"""

import json
from copy import copy
from functools import cache
from operator import attrgetter
from typing import NamedTuple
from uuid import UUID

from django.db import connections
from django.db.models import Model

from arcade.accounts.models import Player
from duels.models import Duel, Seat
from duels.storage.saving import save_duels, save_events

MOST_KEPT = 1000
DUELS, SEATS, PLAYERS = (model._meta.db_table for model in (Duel, Seat, Player))
MOVING = ("state", "seq", "head", "played_at", "expires_at")
MOVING_FIELDS = [field for field in Duel._meta.concrete_fields if field.name in MOVING]
SAVE_A_MOVE = "UPDATE {} SET {} WHERE id = %s".format(
    DUELS, ", ".join(f"{field.column} = %s" for field in MOVING_FIELDS)
)

_the_rest_of = attrgetter(
    *(field.attname for field in Duel._meta.concrete_fields if field.name not in MOVING)
)


class Kept(NamedTuple):
    fingerprint: str
    duel: Duel  # It lacks the columns that move. Only copies of it are handed out.


_kept: dict[UUID, Kept] = {}


class Batch:
    """Its `duels` are locked until the caller's transaction ends, as `Duel.objects.locked` would
    lock them. One that somebody else holds is left out."""

    def __init__(self, duel_ids: list[UUID]) -> None:
        self.database, key = connections["default"], Duel._meta.pk
        self.keys = {each: key.get_db_prep_value(each, self.database) for each in duel_ids}
        with self.database.cursor() as cursor:
            cursor.execute(_locking(self.database.vendor, len(self.keys)), [*self.keys.values()])
            found = {row[0]: row[1:] for row in cursor.fetchall()}
        rows = {each: found[key] for each, key in self.keys.items() if key in found}
        self.before = _unchanged_or_read({each: row[0] for each, row in rows.items()})
        self.duels = {each: copy(duel) for each, duel in self.before.items()}
        for each, duel in self.duels.items():
            _, state, duel.seq, duel.head = rows[each]
            duel.state = json.loads(state)

    def save(self, changed: list[Duel]) -> None:
        """A duel is saved whole if its move changed more than the usual, as by ending it."""
        rows, whole = [], []
        for duel in changed:
            if _the_rest_of(duel) == _the_rest_of(self.before[duel.id]):
                values = (
                    field.get_db_prep_save(getattr(duel, field.name), self.database)
                    for field in MOVING_FIELDS
                )
                rows.append([*values, self.keys[duel.id]])
            else:
                whole.append(duel)
                _kept.pop(duel.id, None)
        if rows:
            with self.database.cursor() as cursor:
                cursor.executemany(SAVE_A_MOVE, rows)
        save_events(changed)
        if whole:
            save_duels(whole)


def _unchanged_or_read(fingerprints: dict[UUID, str]) -> dict[UUID, Duel]:
    """The duels that have these fingerprints. Their locks keep them so while they are read."""
    known = {
        key: kept.duel
        for key, fingerprint in fingerprints.items()
        if (kept := _kept.get(key)) and kept.fingerprint == fingerprint
    }
    if not (unknown := fingerprints.keys() - known.keys()):
        return known
    if len(_kept) > MOST_KEPT:
        _kept.clear()
    read = Duel.objects.defer(*MOVING).in_bulk(unknown)
    for duel in read.values():
        duel.seating = []
    for seat in Seat.objects.filter(duel__in=unknown).in_order():
        read[seat.duel_id].seating.append(seat)
    _kept.update({key: Kept(fingerprints[key], duel) for key, duel in read.items()})
    return known | read


@cache
def _locking(vendor: str, count: int) -> str:
    if vendor == "sqlite":  # The transaction already holds its one lock.
        together, gathered, lock = "json_array", "json_group_array", ""
    else:
        together, gathered = "ROW", "array_agg"
        lock = "ORDER BY id FOR NO KEY UPDATE SKIP LOCKED"
    seats = (
        f"SELECT {gathered}({together}({_columns(Seat)}, {_columns(Player)})) FROM {SEATS} "
        f"LEFT JOIN {PLAYERS} ON {PLAYERS}.id = player_id WHERE duel_id = {DUELS}.id"
    )
    fingerprint = f"CAST({together}({_columns(Duel, MOVING)}, ({seats})) AS text)"
    wanted = ", ".join(["%s"] * count)
    return f"SELECT id, {fingerprint}, state, seq, head FROM {DUELS} WHERE id IN ({wanted}) {lock}"


def _columns(model: type[Model], without: tuple[str, ...] = ()) -> str:
    fields = (field for field in model._meta.concrete_fields if field.name not in without)
    return ", ".join(f'{model._meta.db_table}."{field.column}"' for field in fields)
