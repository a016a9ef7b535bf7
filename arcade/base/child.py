"""The program that each of `children` runs. It has no Django, and so can hold no lock."""

import os
import pickle
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")

REPORT_SECONDS = 0.3


class Progress:
    """Tells how far some work has come: at each new stage, and otherwise now and then."""

    def __init__(self, tell: Callable[[str, float], None]) -> None:
        self.tell, self.stage, self.reported_at = tell, "", 0.0

    def report(self, stage: str, share: float) -> None:
        if stage != self.stage or time.monotonic() - self.reported_at >= REPORT_SECONDS:
            self.stage, self.reported_at = stage, time.monotonic()
            self.tell(stage, share)

    def through(self, stage: str, items: Iterable[T], count: int) -> Iterator[T]:
        for done, item in enumerate(items):
            self.report(stage, min(done / max(count, 1), 1))
            yield item


def give_way(niceness: int) -> None:
    """To players' moves. It holds for this thread, and for those that it goes on to start."""
    os.nice(niceness)
    if sys.platform == "linux":
        # However nice, a process keeps its core for a while. So the first is left free for moves.
        with suppress(OSError):  # A sandbox may not allow it.
            cores = os.sched_getaffinity(0)
            os.sched_setaffinity(0, cores - {0} or cores)


def main(niceness: int) -> None:
    give_way(niceness)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C ends the parent, and so this.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    parent, sys.stdout = sys.stdout.buffer, sys.stderr
    calls: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=[calls], daemon=True).start()

    def send(*message: Any) -> None:
        parent.write(pickle.dumps(message))
        parent.flush()

    def answer(call: bytes) -> None:
        function, arguments, is_watched = pickle.loads(call)
        progress = Progress(lambda *report: send("progress", report))
        send("returned", function(*arguments, progress) if is_watched else function(*arguments))

    while True:
        try:
            answer(calls.get())
        except Exception as error:
            # In parts, since unpickling would call a constructor that may take other arguments.
            send("raised", (type(error), error.args, vars(error), traceback.format_exc()))


def _listen(calls: SimpleQueue[bytes]) -> None:
    """However the parent ends, the pipe closes, and this process goes, in mid-call or not."""
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(int(sys.argv[1]))
