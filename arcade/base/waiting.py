"""Requests take turns, and wait for theirs without a database connection.

Django gives every request a thread at once. A crowd of those would take all of PostgreSQL's pool,
and would keep Python's one interpreter from the thread that commits moves.
"""

import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Event, Lock, local
from weakref import WeakValueDictionary

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponseBase

from arcade.base.limits import client_address
from arcade.base.pages import Overloaded, View, refusal_response
from arcade.base.use import note_use

MOST_AT_ONCE = 8  # Half of the pool. The other half is for moves and sockets.
MOST_OF_AN_ADDRESS = 2
LONGEST_WAIT_SECONDS = 5  # Sooner than a page gives up, so that it hears the 503 and asks again.
SUBJECT = re.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")  # The id of a duel or a night.
ASKED_BY_MONITORS = ("/healthz", "/metrics")


class Queue:
    """Lets its first `width` requests run. A semaphore would let latecomers pass those who wait,
    and in a crowd a few would never get their turn."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.places: list[Event] = []

    @contextmanager
    def place(self) -> Iterator[Event]:
        """Join the queue. The event that this gives is set when the caller's turn has come."""
        with _changing:
            self.places.append(own := Event())
            self._call_forward()
        try:
            yield own
        finally:
            with _changing:
                self.places.remove(own)
                self._call_forward()

    def _call_forward(self) -> None:
        for place in self.places[: self.width]:
            place.set()


_queues = WeakValueDictionary[str, Queue]()  # Each lasts while a request is in it.
_changing = Lock()
_request = local()


def take_turns(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path not in ASKED_BY_MONITORS:
            note_use()
        until = time.monotonic() + LONGEST_WAIT_SECONDS
        with ExitStack() as _request.turns:
            _request.turns_to_change = _request.turns.enter_context(ExitStack())
            for queue, turns in _queues_for(request):
                if not turns.enter_context(queue.place()).wait(until - time.monotonic()):
                    return refusal_response(request, Overloaded(retry_after=1))
            return get_response(request)

    return middleware


def release_database() -> None:
    """Before a long wait: hand the connection back to the pool, and let the next request go."""
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()
        if turns := getattr(_request, "turns", None):
            turns.close()


def let_next_change() -> None:
    """Once a request has committed its change, the next may begin while it writes its answer."""
    _request.turns_to_change.close()


def _queues_for(request: HttpRequest) -> Iterator[tuple[Queue, ExitStack]]:
    """In this order, a request that waits for its own address keeps no other address waiting."""
    address = client_address(request)
    # Changes to one thing would otherwise queue for its row's lock, each with a connection.
    subject = request.method == "POST" and SUBJECT.search(request.path)
    if subject:
        yield _queue(f"{subject[0]} from {address}", 1), _request.turns_to_change
    if settings.ARCADE_RATE_LIMITS:
        yield _queue(f"from {address}", MOST_OF_AN_ADDRESS), _request.turns
    if subject:
        yield _queue(subject[0], 1), _request.turns_to_change
    yield _queue("all", MOST_AT_ONCE), _request.turns


def _queue(name: str, width: int) -> Queue:
    with _changing:
        return _queues.setdefault(name, Queue(width))
