"""Django's SQLite backend, with this process's transactions taking turns.

SQLite has a thread that finds the write lock taken sleep and look again, for up to 100 ms a time.
On a busy site a move could lose that race again and again.
"""

import sqlite3
from collections.abc import Callable
from contextlib import suppress
from threading import Condition, Lock
from typing import Any

from django.db import connection
from django.db.backends.sqlite3 import base

from arcade.base.sqlite import checkpoints


class Turn:
    """Not a plain lock, which goes to whichever waiting thread happens to wake first."""

    def __init__(self) -> None:
        self.changed = Condition()
        self.is_taken, self.waiting_to_go_first = False, 0

    def take(self, goes_first: bool, timeout: float) -> bool:
        def is_ours() -> bool:
            return not self.is_taken and (goes_first or not self.waiting_to_go_first)

        with self.changed:
            self.waiting_to_go_first += goes_first
            has_it = self.changed.wait_for(is_ours, timeout)
            self.waiting_to_go_first -= goes_first
            self.is_taken |= has_it
            return has_it

    def release(self) -> None:
        with self.changed:
            self.is_taken = False
            self.changed.notify_all()


_spare: list[sqlite3.Connection] = []
_most_spare = 0
_turn = Turn()
_next_in_line = Lock()  # The rest queue here, so that a turn's end wakes only one of them.


def go_first() -> None:
    """Let this thread's transactions pass the queue. On PostgreSQL there is none."""
    connection.goes_first = True  # type: ignore[attr-defined]


def pool_connections(most: int = 8) -> None:
    """From now on, a connection that is closed is kept for the next request or task. Opening a
    new one takes longer than most of those do, since it must read the whole schema."""
    global _most_spare
    _most_spare = most


class DatabaseWrapper(base.DatabaseWrapper):
    goes_first = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.releases: list[Callable[[], None]] = []

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        with suppress(IndexError):
            return _spare.pop()
        return checkpoints.take_over(super().get_new_connection(conn_params))

    def _start_transaction_under_autocommit(self) -> None:
        timeout = self.settings_dict["OPTIONS"]["timeout"]
        if not self.goes_first and _next_in_line.acquire(timeout=timeout):
            self.releases.append(_next_in_line.release)
        if _turn.take(self.goes_first, timeout):
            self.releases.append(_turn.release)
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._end_turn()
            raise

    def _commit(self) -> None:
        super()._commit()  # type: ignore[misc]
        checkpoints.make_if_due(self.settings_dict["NAME"])  # Still in our turn.
        self._end_turn()  # After a failure, Django rolls back.

    def _rollback(self) -> None:
        try:
            super()._rollback()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _close(self) -> None:
        is_sound = not (self.errors_occurred or self.connection.in_transaction)
        try:
            if is_sound and len(_spare) < _most_spare:
                _spare.append(self.connection)
            else:
                super()._close()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _end_turn(self) -> None:
        while self.releases:
            self.releases.pop()()
