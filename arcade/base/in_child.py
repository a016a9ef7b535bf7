"""What `pools` run inside their child processes, which have no Django."""

import copyreg
import inspect
import json
import os
import signal
import time
from collections.abc import Callable
from pathlib import Path
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")


def start(parent: int, niceness: int) -> None:
    os.nice(max(niceness - os.nice(0), 0))
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C ends the parent, and so this.
    Thread(target=_end_with, args=[parent], daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that is killed cannot shut its pool down."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)


def call(function: Callable[..., T], *arguments: Any) -> T:
    try:
        return function(*arguments)
    except Exception as error:
        # Unpickling would give its `args` to a constructor that may take something else.
        if inspect.isfunction(type(error).__init__):
            copyreg.pickle(type(error), lambda e: (type(e).__new__, (type(e), *e.args), vars(e)))
        raise


def append_report(path: str, stage: str, share: float) -> None:
    """A caller who gives up deletes the file, so this raises, and the work stops."""
    with Path(path).open("r+") as reports:
        reports.seek(0, os.SEEK_END)
        reports.write(json.dumps([stage, share]) + "\n")
