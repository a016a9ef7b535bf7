"""Work that costs less in bulk. A lone item goes at once, and under load each batch is whatever
arrived while the last was being done."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from typing import Generic, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

LARGEST = 200


class Batches(Generic[Item, Outcome]):
    """For the sockets' loop. `work` gives each item an outcome, or an error to raise for it alone.
    A `rest` after each batch trades that much delay in a crowd for larger batches."""

    def __init__(
        self,
        work: Callable[[list[Item]], Awaitable[Sequence[Outcome | Exception]]],
        rest: float = 0,
    ) -> None:
        self.work, self.rest = work, rest
        self.waiting: dict[Hashable, tuple[Item, asyncio.Future[Outcome | Exception]]] = {}
        self.draining: asyncio.Task[None] | None = None

    async def submit(self, item: Item, key: Hashable) -> Outcome:
        """Items with the same `key` go in different batches."""
        while earlier := self.waiting.get(key):
            await asyncio.wait([earlier[1]])
        _, answer = self.waiting[key] = item, asyncio.Future()
        if not self.draining or self.draining.done():
            self.draining = asyncio.create_task(self._drain())
        if isinstance(outcome := await asyncio.shield(answer), Exception):
            raise outcome
        return outcome

    async def _drain(self) -> None:
        while batch := [self.waiting.pop(key) for key in list(self.waiting)[:LARGEST]]:
            try:
                outcomes = await self.work([item for item, _ in batch])
            except Exception as error:
                outcomes = [error] * len(batch)
            for (_, answer), outcome in zip(batch, outcomes, strict=True):
                answer.set_result(outcome)
            if self.rest:
                await asyncio.sleep(self.rest)
