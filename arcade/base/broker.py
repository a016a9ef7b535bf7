"""Celery's broker in the embedded set-up: Kombu's own, but a worker sleeps until it has a task.

Kombu has each worker look at its queue over and over. Looking often enough for a prompt start
takes a thirtieth of a core, even on a site that nobody is using.
"""

from collections import defaultdict
from threading import Semaphore
from typing import Any

from kombu.transport import memory

_waiting: dict[str, Semaphore] = defaultdict(lambda: Semaphore(0))  # Counts each queue's tasks.


class Channel(memory.Channel):
    connection: "Transport"

    def basic_publish(self, message: Any, exchange: str, routing_key: str, **options: Any) -> None:
        super().basic_publish(message, exchange, routing_key, **options)
        _waiting[routing_key].release()

    def basic_consume(
        self, queue: str, no_ack: bool, callback: Any, consumer_tag: str | None, **options: Any
    ) -> str:
        self.connection.waiting = _waiting[queue]  # Each of our workers has one queue.
        return super().basic_consume(queue, no_ack, callback, consumer_tag, **options)


class Transport(memory.Transport):
    Channel = Channel
    waiting: Semaphore

    def drain_events(self, connection: Any, timeout: float | None = None, **options: Any) -> None:
        self.waiting.acquire(timeout=timeout)
        super().drain_events(connection, timeout=0)
