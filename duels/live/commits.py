"""Shared commits: the moves that wait in this process go into one transaction."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from django.db import InterfaceError, OperationalError, connection

from arcade.base.batches import Batches
from arcade.base.errors import Refusal
from arcade.base.pages import ServerError
from arcade.base.sqlite.base import go_first
from arcade.base.types import Json
from duels.actions.moving import Order, make_moves
from duels.errors import DuelIsBusy
from duels.models import Duel

logger = logging.getLogger(__name__)

WAITS_FOR_A_LOCK = [0.004 * 1.5**attempt for attempt in range(18)]  # 12 seconds in all.

Outcome = Json | Refusal | None  # None while someone else holds the duel's lock.


@dataclass
class Waiting:
    order: Order
    render: Callable[[Duel], Json]


class Commits:
    def __init__(self) -> None:
        self.batches: Batches[Waiting, Json | None] = Batches(self._commit)
        # A thread and so a connection of its own, which no other work can keep busy.
        self.thread = ThreadPoolExecutor(1, "commits", initializer=go_first)

    async def submit(self, order: Order, render: Callable[[Duel], Json]) -> Json:
        """Answers once the move is committed. `render` runs in the thread that committed it."""
        for wait in WAITS_FOR_A_LOCK:
            # One order a duel to a batch, since a repeated move is looked up among the saved ones.
            if shown := await self.batches.submit(Waiting(order, render), key=order.duel_id):
                return shown
            await asyncio.sleep(wait)
        raise DuelIsBusy

    async def _commit(self, batch: list[Waiting]) -> list[Outcome]:
        return await asyncio.get_running_loop().run_in_executor(self.thread, commit, batch)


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
