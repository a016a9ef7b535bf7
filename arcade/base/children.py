"""Runs pure computation in child processes, so that it takes only the time that moves leave.

A thread could not: it would hold the GIL against them. A child may be kept waiting for long, so it
never touches the database, and its caller must hold no lock.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import LifoQueue
from typing import Any, TypeVar

from arcade.base.child import Progress
from arcade.base.waiting import release_database

T = TypeVar("T")


class ChildDied(Exception):
    pass


class Child:
    """Starts when it is first needed, and again after any death."""

    def __init__(self, niceness: int) -> None:
        self.niceness = niceness
        self.process: subprocess.Popen[bytes] | None = None

    def call(self, call: bytes, progress: Progress | None) -> tuple[str, Any]:
        try:
            message = self._exchange(call)
            while message[0] == "progress" and progress:
                progress.tell(*message[1])
                release_database()
                message = self._exchange(None)
        except BaseException:
            self.stop()  # Or its next caller would get this one's answer.
            raise
        return message

    def stop(self) -> None:
        process, self.process = self.process, None
        if process:
            with suppress(BrokenPipeError), process:
                process.kill()

    def _exchange(self, call: bytes | None) -> tuple[str, Any]:
        self.process = self.process or subprocess.Popen(
            [sys.executable, "-P", "-m", "arcade.base.child", str(self.niceness)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        assert self.process.stdin
        assert self.process.stdout
        try:
            if call:
                pickle.dump(call, self.process.stdin)
                self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            raise ChildDied(f"Process {self.process.pid} died at its work.") from None


class Children:
    def __init__(self, niceness: int, most: int = 1) -> None:
        self.idle: LifoQueue[Child] = LifoQueue()  # So that a second starts only for a crowd.
        for _ in range(most):
            self.idle.put(Child(niceness))

    def run(
        self, function: Callable[..., T], *arguments: Any, progress: Progress | None = None
    ) -> T:
        """Return or raise as `function(*arguments)` does. With `progress`, the function gets one
        of its own as a last argument. Its module must not need Django."""
        call = pickle.dumps((function, arguments, progress is not None))
        release_database()
        child = self.idle.get()
        try:
            try:
                outcome, value = child.call(call, progress)
            except ChildDied:  # The work is pure, so it is safe to do again.
                outcome, value = child.call(call, progress)
        finally:
            self.idle.put(child)
        if outcome == "returned":
            return value
        kind, args, attributes, trace = value
        error = kind.__new__(kind, *args)
        vars(error).update(attributes)
        error.add_note(trace)
        raise error


# Against one busy process, Linux gives these niceness values 25%, 14% and 1.4% of a core.
VERIFYING = Children(niceness=5)
READING = Children(niceness=5, most=2)  # For whoever waits on a replay, a download or a job.
PACKING = Children(niceness=8)
COACHING = Children(niceness=19)
