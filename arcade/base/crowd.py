"""Sockets that all hear the same thing, told a few at a time so that players' moves get through."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

Send = Callable[[str], Awaitable[None]]

SENDS_A_TURN = 5
REST_SECONDS = 0.001
MOST_WAITING = 100  # Past that the oldest is lost, and pages catch up as after any loss.


async def make_way(sent: int) -> None:
    """Call after each send. It sleeps, where a bare yield would keep the GIL from the threads."""
    if sent % SENDS_A_TURN == 0:
        await asyncio.sleep(REST_SECONDS)


class Crowd:
    """For the sockets' loop alone. The channel layer would wake two tasks for each member."""

    def __init__(self) -> None:
        self.members: set[Send] = set()
        self.waiting: deque[str] = deque(maxlen=MOST_WAITING)
        self.telling: asyncio.Task[None] | None = None

    @property
    def is_telling(self) -> bool:
        return self.telling is not None and not self.telling.done()

    def tell(self, text: str) -> None:
        self.waiting.append(text)
        if not self.is_telling:
            self.telling = asyncio.create_task(self._go_round())

    async def _go_round(self) -> None:
        """What gathers during one round goes out together in the next."""
        sent = 0
        while self.waiting:
            texts = list(self.waiting)
            self.waiting.clear()
            for send in list(self.members):
                for text in texts:
                    if send in self.members:
                        await send(text)
                        await make_way(sent := sent + 1)
