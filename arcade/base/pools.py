"""Runs pure computation in child processes, so that it takes only the time that moves leave.

A thread could not: it would hold the GIL against them. A child may be kept waiting for long, so it
never touches the database, and its caller must hold no lock.
"""

import json
import os
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial
from tempfile import NamedTemporaryFile
from threading import Lock
from typing import Any, TypeVar

from loky import BrokenProcessPool, ProcessPoolExecutor

from arcade.base import in_child
from arcade.base.progress import REPORT_SECONDS, Progress
from arcade.base.waiting import release_database

T = TypeVar("T")

LOST_AFTER_SECONDS = 600

# For the processes that loky starts. They would import from the current folder, and its trackers
# would warn of the semaphores that they clear up whenever the site is stopped.
os.environ["PYTHONSAFEPATH"] = "1"
os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")


class Pool:
    """Its children start when it is first needed, and again after one of them has died. It is
    loky's, since the standard library's would import the program, and so Django, in each."""

    def __init__(self, size: int, niceness: int) -> None:
        self.size, self.niceness = size, niceness
        self._executor: ProcessPoolExecutor | None = None
        self._starting = Lock()

    def run(
        self, function: Callable[..., T], *arguments: Any, progress: Progress | None = None
    ) -> T:
        """Return or raise as `function(*arguments)` does. With `progress`, the function gets one
        of its own as a last argument. Its module must not need Django."""
        release_database()
        try:
            return self._attempt(function, arguments, progress)
        except BrokenProcessPool:  # The work is pure, so it is safe to do again.
            return self._attempt(function, arguments, progress)

    def _attempt(
        self, function: Callable[..., T], arguments: tuple[Any, ...], progress: Progress | None
    ) -> T:
        if progress is None:
            return self._await(self._submit(function, *arguments))
        # A file, since a child that is killed would leave a queue locked.
        with NamedTemporaryFile("r") as reports:
            childs_own = Progress(partial(in_child.append_report, reports.name))

            def pass_on() -> None:
                for line in reports.readlines():
                    progress.tell(*json.loads(line))
                release_database()

            return self._await(self._submit(function, *arguments, childs_own), pass_on)

    def _await(self, future: Future[T], meanwhile: Callable[[], None] = lambda: None) -> T:
        lost_at = time.monotonic() + LOST_AFTER_SECONDS
        while time.monotonic() < lost_at:
            is_done = wait([future], REPORT_SECONDS).done
            meanwhile()
            if is_done:
                return future.result()
        # If a child is killed halfway through sending its result, loky awaits the rest for ever.
        with self._starting:
            self._executor = None
        raise BrokenProcessPool("A child never answered.")

    def _submit(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        with self._starting:
            if self._executor:
                with suppress(BrokenProcessPool):
                    return self._executor.submit(in_child.call, function, *arguments)
            self._executor = ProcessPoolExecutor(
                self.size, initializer=in_child.start, initargs=(os.getpid(), self.niceness)
            )
            return self._executor.submit(in_child.call, function, *arguments)


# Against one busy process, Linux gives niceness 5 a quarter of a core, and 10 a tenth.
VERIFYING = Pool(size=1, niceness=5)
READING = Pool(size=2, niceness=5)  # For whoever waits on a replay, a picture or a job.
PACKING = Pool(size=1, niceness=10)  # Apart, since one review takes as long as many packings.
COACHING = Pool(size=1, niceness=5)  # Any lower, and the engine would starve a waiting player.
ANALYSING = Pool(size=1, niceness=5)  # Apart, so that a position waits for no review.
