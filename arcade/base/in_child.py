"""The program that each child process of `pools` runs. It has no Django."""

import copyreg
import inspect
import os
import pickle
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Any

from arcade.base.compiling import HAS_COMPILED
from arcade.base.progress import Progress


def serve(line: socket.socket) -> None:
    """Does each piece of work that the parent sends, and sends back what came of it."""

    def send(kind: str, content: Any) -> None:
        line.sendall(pickle.dumps((kind, content)))

    with line.makefile("rb") as orders, suppress(EOFError, ConnectionError):
        while True:
            kind, content = _outcome(send, *pickle.load(orders))
            send(kind, content)
            del content  # It may be large, and the next order may be long in coming.
            # After an error, such as a full disk, what it compiled may not have been saved.
            if HAS_COMPILED.is_set() and kind == "result":
                os.execv(sys.executable, sys.orig_argv)  # Restart. The socket stays open.


def _outcome(
    send: Callable[[str, Any], None],
    function: Callable[..., Any],
    arguments: tuple[Any, ...],
    is_followed: bool,
) -> tuple[str, Any]:
    if is_followed:
        arguments += (Progress(lambda *report: send("progress", report)),)
    try:
        return "result", function(*arguments)
    except Exception as error:
        error.add_note("".join(traceback.format_tb(error.__traceback__)))
        # Unpickling would give its `args` to a constructor that may take something else.
        if inspect.isfunction(type(error).__init__):
            copyreg.pickle(type(error), lambda e: (type(e).__new__, (type(e), *e.args), vars(e)))
        return "error", error


def _end_with_parent() -> None:
    """The parent holds the other end of standard input, which closes even if it is killed."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    descriptor, niceness = map(int, sys.argv[1:])
    os.nice(max(niceness - os.nice(0), 0))
    Thread(target=_end_with_parent, daemon=True).start()
    serve(socket.socket(fileno=descriptor))
