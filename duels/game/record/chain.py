"""The journal's hash chain."""

from datetime import UTC, datetime
from enum import StrEnum
from hashlib import sha256
from typing import Any

import rfc8785

from arcade.base.types import Json

SCHEMA_VERSION = 1
NO_HASH = "0" * 64


class EventType(StrEnum):
    DUEL_STARTED = "duel_started"
    SEAT_TAKEN = "seat_taken"
    MOVE_MADE = "move_made"
    JEV_ATTEMPT = "jev_attempt"
    SEAT_PAUSED = "seat_paused"
    SEAT_RESUMED = "seat_resumed"
    SWITCHED_TO_PRACTICE = "switched_to_practice"
    SEAT_RESIGNED = "seat_resigned"
    SEAT_EXPIRED = "seat_expired"
    DUEL_ENDED = "duel_ended"
    DUEL_VERIFIED = "duel_verified"
    DUEL_PUBLISHED = "duel_published"


def digest(value: Any) -> str:
    return sha256(rfc8785.dumps(value)).hexdigest()


def commitment(manifest: Json, seed: bytes) -> str:
    """Published before play, it shows afterwards that neither seed nor rules were changed."""
    return digest({"manifest": manifest, "seed": seed.hex()})


def seal(
    duel_id: str,
    seq: int,
    type_: EventType,
    data: Json,
    *,
    parent_seq: int | None,
    prev_hash: str,
    at: datetime,
) -> Json:
    event = {
        "schemaVersion": SCHEMA_VERSION,
        "duelId": duel_id,
        "seq": seq,
        "type": type_.value,
        "occurredAt": at.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        "parentSeq": parent_seq,
        "data": data,
        "prevHash": prev_hash,
    }
    return event | {"hash": digest(event)}
