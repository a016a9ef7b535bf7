"""A slow link: a TCP proxy on this machine that delays each way by half a round trip."""

import socket
import time
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from threading import Thread


def _carry(source, target, delay):
    line = SimpleQueue()

    def deliver():
        with suppress(OSError):
            while (parcel := line.get())[1]:
                time.sleep(max(parcel[0] - time.monotonic(), 0))
                target.sendall(parcel[1])
            target.shutdown(socket.SHUT_WR)

    Thread(target=deliver, daemon=True).start()
    with suppress(OSError):
        while data := source.recv(65536):
            line.put((time.monotonic() + delay, data))
    line.put((0, b""))


@contextmanager
def slow_link(port, site_port, round_trip):
    opened = []

    def accept(listener):
        with suppress(OSError):
            while True:
                ends = [listener.accept()[0], socket.create_connection(("127.0.0.1", site_port))]
                opened.extend(ends)
                for source, target in (ends, ends[::-1]):
                    target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    Thread(
                        target=_carry, args=[source, target, round_trip / 2], daemon=True
                    ).start()

    with socket.create_server(("127.0.0.1", port)) as listener:
        Thread(target=accept, args=[listener], daemon=True).start()
        yield
        listener.shutdown(socket.SHUT_RDWR)
    for end in opened:
        end.close()
