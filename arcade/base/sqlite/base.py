"""Django's SQLite backend, with this process's transactions taking turns.

SQLite has a thread that finds the write lock taken sleep and look again, for up to 100 ms a time.
On a busy site a move could lose that race again and again.
"""

from threading import Lock
from typing import Any

from django.db import connection
from django.db.backends.sqlite3 import base

_turn = Lock()
_next_in_line = Lock()  # So whoever `goes_first` waits for one other transaction at most.


def go_first() -> None:
    """Let this thread's transactions pass the queue. On PostgreSQL there is none."""
    connection.goes_first = True  # type: ignore[attr-defined]


class DatabaseWrapper(base.DatabaseWrapper):
    goes_first = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.held: list[Lock] = []

    def _start_transaction_under_autocommit(self) -> None:
        for lock in [_turn] if self.goes_first else [_next_in_line, _turn]:
            if lock.acquire(timeout=self.settings_dict["OPTIONS"]["timeout"]):
                self.held.append(lock)
        try:
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._end_turn()
            raise

    def _commit(self) -> None:
        super()._commit()  # type: ignore[misc]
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
        while self.held:
            self.held.pop().release()
