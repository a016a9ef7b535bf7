"""Shared commits: the moves that wait in this process go into one transaction."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from uuid import UUID

from django.db import Error, InterfaceError, OperationalError, connection

from arcade.base.errors import Refusal
from arcade.base.pages import ServerError
from arcade.base.sqlite.base import go_first
from arcade.base.types import Json
from duels.actions.moving import WAITS_FOR_A_LOCK, Order, make_moves
from duels.errors import DuelIsBusy
from duels.models import Duel

logger = logging.getLogger(__name__)

LARGEST_BATCH = 200
REST_SECONDS = 0.01  # In a crowd. Fewer, larger batches leave a fifth of the core to pages.

Outcome = Json | Refusal | None  # None while someone else holds the duel's lock.


@dataclass
class Waiting:
    order: Order
    render: Callable[[Duel], Json]
    answer: asyncio.Future[Outcome] = field(default_factory=asyncio.Future)


class Commits:
    """A lone move goes at once. Under load, a batch is whatever came while the last was made."""

    def __init__(self) -> None:
        self.waiting: dict[UUID, Waiting] = {}
        self.draining: asyncio.Task[None] | None = None
        # A thread and so a connection of its own, which no other work can keep busy.
        self.thread = ThreadPoolExecutor(1, "commits", initializer=go_first)

    async def submit(self, order: Order, render: Callable[[Duel], Json]) -> Json:
        """Answers once the move is committed. `render` runs in the thread that committed it."""
        for wait in WAITS_FOR_A_LOCK:
            if isinstance(outcome := await self._attempt(Waiting(order, render)), Refusal):
                raise outcome
            if outcome:
                return outcome
            await asyncio.sleep(wait)
        raise DuelIsBusy

    async def _attempt(self, entry: Waiting) -> Outcome:
        # One order a duel to a batch, since a repeated move is looked up among the saved ones.
        while earlier := self.waiting.get(entry.order.duel_id):
            await asyncio.wait([earlier.answer])
        self.waiting[entry.order.duel_id] = entry
        if not self.draining or self.draining.done():
            self.draining = asyncio.create_task(self._drain())
        return await asyncio.shield(entry.answer)

    async def _drain(self) -> None:
        while batch := [self.waiting.pop(key) for key in list(self.waiting)[:LARGEST_BATCH]]:
            outcomes = await asyncio.wrap_future(self.thread.submit(commit, batch))
            for entry, outcome in zip(batch, outcomes, strict=True):
                entry.answer.set_result(outcome)
            if len(batch) > 1:
                await asyncio.sleep(REST_SECONDS)


def commit(batch: list[Waiting], may_reconnect: bool = True) -> list[Outcome]:
    """A fault fails its own move alone. Moves are safe to repeat, so they can be tried again."""
    try:
        played = make_moves([entry.order for entry in batch])
        outcomes = (played.get(entry.order) for entry in batch)
        return [
            entry.render(outcome) if isinstance(outcome, Duel) else outcome
            for entry, outcome in zip(batch, outcomes, strict=True)
        ]
    except (InterfaceError, OperationalError):  # The database's own, which no half would escape.
        with suppress(Error):
            connection.close()
        return commit(batch, may_reconnect=False) if may_reconnect else _fail(batch)
    except Exception:
        if len(batch) == 1:
            return _fail(batch)
    half = len(batch) // 2
    return commit(batch[:half]) + commit(batch[half:])


def _fail(batch: list[Waiting]) -> list[Outcome]:
    logger.exception("Could not move in %s.", [str(entry.order.duel_id) for entry in batch])
    return [ServerError() for _ in batch]


submit = Commits().submit
