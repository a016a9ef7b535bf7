"""Notices when Numba compiles, as it must once after each install or upgrade.

Compiling leaves a process some 70 MB larger for good. Numba keeps the result on disk, so a child
of `pools` that has compiled begins afresh, and loads it from there.
"""

from functools import cache
from threading import Event

HAS_COMPILED = Event()


@cache
def watch() -> None:
    """Call it wherever Numba is imported. A process that does without Numba never loads it."""
    from numba.core import event

    class Watcher(event.Listener):
        def on_start(self, event: object) -> None:
            pass

        def on_end(self, event: object) -> None:
            HAS_COMPILED.set()

    event.register("numba:compile", Watcher())
