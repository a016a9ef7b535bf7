"""Locks duels, and saves any number of them in two statements."""

import json
from collections.abc import Collection
from uuid import UUID

from django.db import connection

from duels.game.record.scribe import Row
from duels.models import Duel, Event
from duels.storage import bulk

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
    return Duel.objects.select_for_update(no_key=True).find(duel_id)


def lock_duels(duel_ids: Collection[UUID], *, skip_locked: bool = False) -> dict[UUID, Duel]:
    lock = "FOR NO KEY UPDATE" + " SKIP LOCKED" * skip_locked
    ending = lock if connection.features.has_select_for_update else ""
    return {duel.pk: duel for duel in _select("*", duel_ids, ending)}


def read_with_levels(duel_ids: Collection[UUID]) -> list[Duel]:
    level = "SELECT level FROM duels_seat WHERE duel_id = duels_duel.id AND number = 1"
    return _select(f"*, ({level}) AS level", duel_ids)


def _select(columns: str, duel_ids: Collection[UUID], ending: str = "") -> list[Duel]:
    """The ORM takes longer to compose this than the database does to run it."""
    gaps = ", ".join(["%s"] * len(duel_ids))
    sql = f"SELECT {columns} FROM duels_duel WHERE id IN ({gaps}) ORDER BY id {ending}"
    return list(Duel.objects.raw(sql, [duel_id.hex for duel_id in duel_ids]))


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
            json.dumps(duel.state),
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
