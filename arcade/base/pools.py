"""Runs pure computation in child processes, so that it takes only the time that moves leave.

A thread could not: it would hold the GIL against them. A child may be kept waiting for long, so it
never touches the database, and its caller must hold no lock.
"""

import logging
import os
import pickle
import socket
import subprocess
import sys
from collections.abc import Callable
from queue import LifoQueue
from typing import Any, TypeVar

from arcade.base import in_child
from arcade.base.pages import Overloaded
from arcade.base.progress import Progress
from arcade.base.waiting import release_database

logger = logging.getLogger(__name__)

T = TypeVar("T")

LOST_AFTER_SECONDS = 600


class ChildLost(Overloaded):
    """A child died, or stayed silent for too long. The likeliest cause is a lack of memory."""

    def __init__(self) -> None:
        super().__init__(retry_after=1)


class Child:
    """A process with a socket of its own, which closes at the moment that it dies. The children of
    a `ProcessPoolExecutor` share one pipe, which jams if one dies while it writes a result."""

    def __init__(self, niceness: int) -> None:
        self.line, theirs = socket.socketpair()
        self.answers = self.line.makefile("rb")
        program = [sys.executable, "-P", "-m", in_child.__name__]
        with theirs:
            self.process = subprocess.Popen(
                [*program, str(theirs.fileno()), str(niceness)],
                stdin=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                process_group=0,  # Ctrl-C ends the parent, and the child then follows it quietly.
            )

    def ask(self, order: bytes, progress: Progress | None) -> tuple[str, Any]:
        try:
            self.line.settimeout(LOST_AFTER_SECONDS)
            self.line.sendall(order)
        except OSError as error:
            raise ChildLost from error
        while (answer := self.hear())[0] == "progress" and progress:
            progress.tell(*answer[1])
            release_database()
        return answer

    def hear(self) -> tuple[str, Any]:
        try:
            return pickle.load(self.answers)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise ChildLost from error

    def end(self) -> None:
        with self.process, self.line, self.answers:
            self.process.kill()


class Pool:
    """A child starts only when there is work for it, and the one that worked last is asked first.
    So a quiet site keeps few of them in memory."""

    def __init__(self, size: int, niceness: int) -> None:
        self.niceness = niceness
        self.places: LifoQueue[Child | None] = LifoQueue()
        for _ in range(size):
            self.places.put(None)

    def run(
        self, function: Callable[..., T], *arguments: Any, progress: Progress | None = None
    ) -> T:
        """Return or raise as `function(*arguments)` does. With `progress`, the function gets one
        of its own as a last argument. Its module must not need Django."""
        release_database()
        order = pickle.dumps((function, arguments, progress is not None))
        try:
            kind, content = self._attempt(order, progress)
        except ChildLost:  # The work is pure, so it is safe to do again.
            logger.warning("A child process was lost. Is this computer short of memory?")
            kind, content = self._attempt(order, progress)
        if kind == "error":
            raise content
        return content

    def warm_up(self, function: Callable[[], None]) -> None:
        """Runs it twice, since a child that had to compile restarts, and must load the result."""
        for _ in range(2):
            self.run(function)

    def _attempt(self, order: bytes, progress: Progress | None) -> tuple[str, Any]:
        child = self.places.get()
        try:
            if child and child.process.poll() is not None:  # It died while it was idle.
                child.end()
                child = None
            child = child or Child(self.niceness)
            return child.ask(order, progress)
        except BaseException:  # A caller who gives up ends the work too.
            if child:
                child.end()
            child = None
            raise
        finally:
            self.places.put(child)


# Against one busy process, Linux gives niceness 5 a quarter of a core, and 10 a tenth.
VERIFYING = Pool(size=1, niceness=5)
READING = Pool(size=2, niceness=5)  # For whoever waits on a replay, a picture or a job.
PACKING = Pool(size=1, niceness=10)  # Apart, since one review takes as long as many packings.
COACHING = Pool(size=1, niceness=5)  # Any lower, and the engine would starve a waiting player.
ANALYSING = Pool(size=1, niceness=5)  # Apart, so that a position waits for no review.
