"""Sockets that all hear the same thing, told a few at a time so that players' moves get through."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

Send = Callable[[str], Awaitable[None]]

WORK_A_TURN = 24  # In messages. Each write to a socket, of however many, counts for more.
WORK_OF_A_WRITE = 7
REST_SECONDS = 0.001  # A bare yield would keep the GIL from the threads that make moves.
MOST_WAITING = 100  # Past that the oldest is lost, and pages catch up as after any loss.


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
        """What gathers during one round shares a write in the next, so a rush costs less a line."""
        work = 0
        while self.waiting:
            texts = list(self.waiting)
            self.waiting.clear()
            for send in list(self.members):
                work += WORK_OF_A_WRITE
                for text in texts:
                    if send not in self.members:
                        break
                    await send(text)
                    if (work := work + 1) >= WORK_A_TURN:
                        work = 0
                        await asyncio.sleep(REST_SECONDS)
