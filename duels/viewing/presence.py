"""Who is at a duel right now. It lives in the cache, and fades unless it is kept fresh."""

import time
from dataclasses import dataclass
from uuid import UUID

from django.core.cache import cache

from duels.models import Duel, DuelKind

FRESH_SECONDS = 15


@dataclass(frozen=True)
class Presence:
    seats: frozenset[int] = frozenset()
    watching: int = 0


def of(duel: Duel) -> Presence:
    if duel.kind != DuelKind.INVITED and not duel.is_public:
        return Presence()
    keys = [_seat_key(duel.id, 0), _seat_key(duel.id, 1), _crowd_key(duel.id)]
    found = cache.get_many(keys)
    seats = frozenset(seat for seat in (0, 1) if keys[seat] in found)
    return Presence(seats, _total(found.get(keys[2], {})))


def watching_each(duel_ids: list[UUID]) -> dict[UUID, int]:
    found = cache.get_many(map(_crowd_key, duel_ids))
    return {duel_id: _total(found.get(_crowd_key(duel_id), {})) for duel_id in duel_ids}


def mark_present(duel_id: UUID, seat: int) -> None:
    cache.set(_seat_key(duel_id, seat), True, FRESH_SECONDS)


def mark_away(duel_id: UUID, seat: int) -> None:
    cache.delete(_seat_key(duel_id, seat))


def count_spectators(duel_id: UUID, process: str, count: int) -> None:
    """Each web process reports its own. Two may overwrite each other, until their next report."""
    crowds = _fresh(cache.get(_crowd_key(duel_id), {})) | {process: (count, time.time())}
    cache.set(_crowd_key(duel_id), crowds, FRESH_SECONDS)


def _total(crowds: dict[str, tuple[int, float]]) -> int:
    return sum(count for count, _ in _fresh(crowds).values())


def _fresh(crowds: dict[str, tuple[int, float]]) -> dict[str, tuple[int, float]]:
    return {name: seen for name, seen in crowds.items() if time.time() - seen[1] < FRESH_SECONDS}


def _seat_key(duel_id: UUID, seat: int) -> str:
    return f"present:{duel_id}:{seat}"


def _crowd_key(duel_id: UUID) -> str:
    return f"watching:{duel_id}"
