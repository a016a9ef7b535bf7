"""Who is behind each new socket, and its duel. A crowd that arrives together shares the queries."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.http import HttpRequest

from arcade.accounts.callers import caller_of, requests_of_sockets
from arcade.accounts.models import Player
from arcade.base.batches import Batches
from arcade.base.errors import NotFound, Refusal
from arcade.base.live import in_thread
from arcade.base.types import Json
from duels.models import Duel
from duels.storage.reading import read_seated

GATHER_SECONDS = 0.1
RECHECK_SECONDS = 1

Claim = tuple[dict[str, Any], Player | None]  # A socket's scope, and who it was last seen to be.


@dataclass(eq=False)
class Arrival:
    scope: dict[str, Any]
    duel_id: UUID
    receive: Callable[[Duel, Player | None], Json | None]  # Runs in the thread that read them.


async def admit(arrival: Arrival) -> Json | None:
    return await _batches.submit(arrival, key=arrival)


async def is_still(scope: dict[str, Any], player: Player | None) -> bool:
    """Whether a socket is still this caller's. In a crowd, the answer takes `RECHECK_SECONDS`."""
    return await _rechecks.submit((scope, player), key=id(scope))


def are_still(claims: list[Claim]) -> list[bool]:
    requests = requests_of_sockets([scope for scope, _ in claims])
    return [
        _is_from(request, player) for request, (_, player) in zip(requests, claims, strict=True)
    ]


def _is_from(request: HttpRequest, player: Player | None) -> bool:
    try:
        return caller_of(request) == player
    except Refusal:
        return False


def receive_all(arrivals: list[Arrival]) -> list[Json | Exception | None]:
    requests = requests_of_sockets([arrival.scope for arrival in arrivals])
    duels = read_seated({arrival.duel_id for arrival in arrivals})
    return [
        _receive(arrival, duels.get(arrival.duel_id), request)
        for arrival, request in zip(arrivals, requests, strict=True)
    ]


def _receive(arrival: Arrival, duel: Duel | None, request: HttpRequest) -> Json | Exception | None:
    try:
        return arrival.receive(duel, caller_of(request)) if duel else NotFound()
    except Exception as error:
        return error


_batches: Batches[Arrival, Json | None] = Batches(in_thread(receive_all), rest=GATHER_SECONDS)
_rechecks: Batches[Claim, bool] = Batches(in_thread(are_still), rest=RECHECK_SECONDS)
