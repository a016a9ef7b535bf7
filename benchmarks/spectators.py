"""What 200 spectators cost a duel's players. Run `python -m benchmarks.spectators`."""

import asyncio
import json
import multiprocessing
from contextlib import AsyncExitStack
from multiprocessing.sharedctypes import Synchronized
from statistics import median

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.duels import medians_in_turn
from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from tests.duels.remote import Remote
from tests.site import wait_for

SPECTATORS = 200
MOVES_A_SPELL = 40
SPELLS = 3


async def watch(url: str, frames: "Synchronized[int]") -> None:
    async def follow(socket: ClientConnection) -> None:
        async for message in socket:
            frames.value += json.loads(message)["type"] == "snapshot"

    async with AsyncExitStack() as stack:
        sockets = [await stack.enter_async_context(connect(url)) for _ in range(SPECTATORS)]
        await asyncio.gather(*map(follow, sockets))


def main() -> None:
    targets, alone, watched = Targets(), [], []
    frames = multiprocessing.Value("i", 0)
    with throwaway_site() as site:
        ada, bo = Remote(site), Remote(site)
        bo.join(ada.start("friend"))
        url = f"{site.socket_url}/ws/duels/{ada.post('share')['id']}"
        for _ in range(SPELLS):
            wait_for(lambda: ada.look()["watching"] == 0)
            alone += medians_in_turn(ada, bo, MOVES_A_SPELL)
            # A process of their own, so that reading their frames does not hold up the clock.
            crowd = multiprocessing.get_context("fork").Process(
                target=lambda: asyncio.run(watch(url, frames))
            )
            crowd.start()
            try:
                wait_for(lambda: ada.look()["watching"] == SPECTATORS)
                watched += medians_in_turn(ada, bo, MOVES_A_SPELL)
            finally:
                crowd.kill()
    targets.ratio(
        f"A move with {SPECTATORS} watching, and none", median(watched), median(alone), 1.5
    )
    each = frames.value / SPECTATORS / (SPELLS * MOVES_A_SPELL)
    targets.check(f"Frames that a spectator got for each round: {each:.2f}", each >= 0.9)
    targets.exit()


if __name__ == "__main__":
    main()
