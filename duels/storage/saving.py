"""Locks duels, and saves any number of them in two statements."""

from collections.abc import Collection
from uuid import UUID

import orjson
from django.db import connection

from arcade.base.errors import NotFound
from duels.game.record.scribe import Row
from duels.models import Duel, Event
from duels.storage import bulk
from duels.storage.reading import read_duels

FIXED = {
    "id",
    "rules",
    "met",
    "pool",
    "move_cap",
    "day",
    "heat",
    "invite",
    "commitment",
    "started_at",
}
CHANGING = [field.name for field in Duel._meta.concrete_fields if field.name not in FIXED]
MOVED = ("id", "state", "seq", "head", "played_at", "expires_at", "machine_due_at")
EVENT_COLUMNS = ("duel_id", "seq", "line", "seat", "round", "position")


def lock_duel(duel_id: UUID) -> Duel:
    """Both seats append to one hash chain, so every change takes the duel's row lock."""
    for duel in lock_duels([duel_id]).values():
        return duel
    raise NotFound


def lock_duels(duel_ids: Collection[UUID], *, skip_locked: bool = False) -> dict[UUID, Duel]:
    lock = "FOR NO KEY UPDATE" + " SKIP LOCKED" * skip_locked
    return read_duels(duel_ids, lock if connection.features.has_select_for_update else "")


def save_duels(duels: Collection[Duel]) -> None:
    # An upsert, since `bulk_update` composes a CASE for each field of each row.
    Duel.objects.bulk_create(
        duels, update_conflicts=True, unique_fields=["id"], update_fields=CHANGING
    )
    _save_events(duels)


def save_moves(duels: Collection[Duel]) -> None:
    """For duels that have only moved. Writing every column would be a third of a move's cost."""
    rows = [
        (
            duel.id.hex,
            orjson.dumps(duel.state).decode(),
            duel.seq,
            duel.head,
            *map(bulk.moment, (duel.played_at, duel.expires_at, duel.machine_due_at)),
        )
        for duel in duels
    ]
    bulk.update(Duel, MOVED, rows)
    _save_events(duels)


def _save_events(duels: Collection[Duel]) -> None:
    rows: list[Row] = []
    for duel in duels:
        duel.scribe.lay_out()
        rows += duel.scribe.rows
        duel.scribe.rows = []
    bulk.insert(Event, EVENT_COLUMNS, rows)
