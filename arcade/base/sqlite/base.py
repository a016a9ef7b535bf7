"""Django's SQLite backend, with this process's transactions taking turns.

SQLite has a thread that finds the write lock taken sleep and look again, for up to 100 ms a time.
On a busy site a move could lose that race again and again.
"""

import sqlite3
from collections import defaultdict, deque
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


MOST_SPARE = 8

_spare: dict[str, deque[sqlite3.Connection]] = defaultdict(lambda: deque(maxlen=MOST_SPARE))
_turn = Turn()
_next_in_line = Lock()  # The rest queue here, so that a turn's end wakes only one of them.


def go_first() -> None:
    """Let this thread's transactions pass the queue. On PostgreSQL there is none."""
    connection.goes_first = True  # type: ignore[attr-defined]


class DatabaseWrapper(base.DatabaseWrapper):
    goes_first = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.releases: list[Callable[[], None]] = []

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        with suppress(IndexError):
            return self.spare.pop()
        return checkpoints.take_over(super().get_new_connection(conn_params))

    def close_if_unusable_or_obsolete(self) -> None:
        """Django calls this as a request or a task ends. The next request has another thread, so
        the connection is put by for it. A new one would have to read the whole schema first."""
        super().close_if_unusable_or_obsolete()
        if self.connection and not self.in_atomic_block:
            self.spare.append(self.connection)
            self.connection = None

    def close(self) -> None:
        """Whoever asks for this may be about to move or delete the file."""
        self.spare.clear()
        super().close()

    @property
    def spare(self) -> deque[sqlite3.Connection]:
        return _spare[str(self.settings_dict["NAME"])]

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

    def _close(self) -> Any:
        try:
            return super()._close()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _end_turn(self) -> None:
        while self.releases:
            self.releases.pop()()
