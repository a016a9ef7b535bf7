"""The journal's hash chain."""

import json
import re
from contextlib import suppress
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
    SEAT_FROZEN = "seat_frozen"
    DUEL_ENDED = "duel_ended"
    DUEL_VERIFIED = "duel_verified"
    DUEL_PUBLISHED = "duel_published"


def digest(value: Any) -> str:
    return sha256(canonical(value)).hexdigest()


def canonical(value: Any) -> bytes:
    """RFC 8785. Python's own encoder is several times quicker, and for most values the same."""
    with suppress(ValueError, TypeError):
        text = _encode(value)
        if ".0" in text and _DIFFERS.search(text):
            text = _encode(_decode(text))
        if text[0] == "{" and text.isascii() and not _DIFFERS.search(text):
            return text.encode()
    return rfc8785.dumps(value)


def _whole_if_it_is(digits: str) -> float:
    return int(number) if (number := float(digits)).is_integer() else number


_encode = json.JSONEncoder(
    ensure_ascii=False, allow_nan=False, sort_keys=True, separators=(",", ":")
).encode
_decode = json.JSONDecoder(parse_float=_whole_if_it_is).decode
# Numbers that Python writes otherwise: 2.0, 1e-05, and those too long to be exact.
_DIFFERS = re.compile(r"[:,\[]-?\d(?:\d*\.0[,}\]]|[\d.]*e|\d{15})")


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
