"""Notices when Numba compiles, as it must once after each install or upgrade.

Compiling leaves a process some 70 MB larger for good. Numba keeps the result on disk, so a child
of `pools` that has compiled restarts itself, and loads the result from there.
"""

from functools import cache
from threading import Event

HAS_COMPILED = Event()


@cache
def watch() -> None:
    """Call this wherever Numba is imported, and nowhere else, since it loads Numba too."""
    from numba.core import event

    class Watcher(event.Listener):
        def on_start(self, event: object) -> None:
            pass

        def on_end(self, event: object) -> None:
            HAS_COMPILED.set()

    event.register("numba:compile", Watcher())
