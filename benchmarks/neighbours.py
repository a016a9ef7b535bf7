"""The slowest move of 20 players, beside one client that does all that the limits let it.

The client has a process and a loopback address of its own, so this needs Linux. Run
`python -m benchmarks.neighbours`, and for the full set-up put `.ci/with-services` in front.
Words after it choose the cases. `benchmarks.blocks` does the same for an agent in Blocks World.
"""

import asyncio
import json
import multiprocessing
import sys
import time
from collections.abc import Awaitable, Callable
from functools import partial
from statistics import median

import httpx
from django.db import connection, transaction
from websockets.asyncio.client import ClientConnection, connect

from arcade.operations import load
from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from duels.storage.saving import lock_duel
from tests.duels.players import Browser, person
from tests.duels.remote import Remote
from tests.site import Site

RUNS, PLAYERS, PACE, SECONDS = 3, 20, 2, 5
MOST_MS, TOLD_WITHIN_SECONDS = 250, 6
ADDRESS = "127.0.0.2"
SOCKETS, REQUESTS, HELD_MOVES = 200, 100, 20
MESSAGES_A_SECOND = 900  # The limit is 1,000 for each socket.


class Neighbour:
    """A guest with a duel of their own, which they have shared."""

    def __init__(self, site: Site) -> None:
        guest = Remote(site)
        guest.start()
        self.site, self.duel_id, self.cookies = site, guest.post("share")["id"], guest.http.cookies
        self.path = guest.path

    def http(self) -> httpx.AsyncClient:
        return httpx.AsyncClient(
            base_url=self.site.url,
            cookies=self.cookies,
            headers={"X-CSRFToken": self.cookies["csrftoken"]},
            transport=httpx.AsyncHTTPTransport(local_address=ADDRESS),
            timeout=60,
        )

    def socket(self, path: str, *, is_player: bool = True) -> connect:
        cookie = {"Cookie": f"sessionid={self.cookies['sessionid']}"} if is_player else {}
        url = self.site.socket_url + path
        return connect(url, additional_headers=cookie, local_addr=(ADDRESS, 0), open_timeout=60)

    async def rest(self) -> None:
        await asyncio.Event().wait()

    async def open_pages(self) -> None:
        async def again_and_again(path: str) -> None:
            while True:
                await http.get(path)

        paths = ["/", "/leaderboards", "/players/me", f"/duels/{self.duel_id}"]
        async with self.http() as http:
            await asyncio.gather(*map(again_and_again, paths * (REQUESTS // len(paths))))

    async def flood(self, sockets: int, message: object, *, is_player: bool = True) -> None:
        async def listen(socket: ClientConnection) -> None:
            async for _ in socket:
                pass

        async def one() -> None:
            async with self.socket(f"/ws/duels/{self.duel_id}", is_player=is_player) as socket:
                listening = asyncio.create_task(listen(socket))
                while not listening.done():
                    await socket.send(json.dumps(message))
                    await asyncio.sleep(sockets / MESSAGES_A_SECOND)

        await asyncio.gather(*(one() for _ in range(sockets)))

    async def move_while_held(self) -> None:
        """It asks for `/healthz` and an unknown address too. Each answer must come in time."""

        async def ask(request: Awaitable[httpx.Response], status: int) -> None:
            asked_at, reply = time.monotonic(), await request
            assert reply.status_code == status, reply
            assert time.monotonic() - asked_at < TOLD_WITHIN_SECONDS, reply.url

        move = {"round": 0, "directions": ["left", "down"]}
        async with self.http() as http:
            moves = (
                ask(http.post(f"{self.path}/moves", json=move), 503) for _ in range(HELD_MOVES)
            )
            await asyncio.gather(*moves, ask(http.get("/healthz"), 200), ask(http.get("/no"), 404))
        await self.rest()


def new_session() -> str:
    key = Browser(person()).client.cookies["sessionid"].value
    connection.close()  # This thread's.
    return key


async def slowest_move(site: Site, meanwhile: Callable[[], Awaitable[None]]) -> float:
    tally, tls = load.Tally(pace=PACE), httpx.create_ssl_context()
    players = [
        load.LoadPlayer(site.url, {"opponent": "engine"}, tally, tls) for _ in range(PLAYERS)
    ]
    for player in players:  # Signed in, since an address may make only so many guests.
        player.http.cookies.set("sessionid", await asyncio.to_thread(new_session), "127.0.0.1")
        await player.start_duel()
    client = multiprocessing.get_context("fork").Process(target=lambda: asyncio.run(meanwhile()))
    await asyncio.to_thread(client.start)  # From a thread with no loop, for the child to inherit.
    try:
        await load.play_for(players, tally, SECONDS, warm_up=2)
        assert client.is_alive(), "The neighbour failed."
    finally:
        client.kill()
        client.join()
    for player in players:
        await player.leave()
    assert not tally.errors, tally.errors
    return 1000 * max(tally.seconds)


def main() -> None:
    targets = Targets()
    with throwaway_site() as site:
        neighbour = Neighbour(site)

        def measure(beside: str, meanwhile: Callable[[], Awaitable[None]]) -> None:
            if not any(word in beside for word in sys.argv[1:] or [""]):
                return
            runs = [asyncio.run(slowest_move(site, meanwhile)) for _ in range(RUNS)]
            targets.most(f"The slowest move, in ms, beside {beside}", median(runs), MOST_MS)

        ping, flood = {"type": "ping"}, partial(neighbour.flood, SOCKETS)
        long_move = {"type": "move", "round": 0, "directions": ["left", "down"] * 128}
        measure("nothing", neighbour.rest)
        if connection.vendor == "postgresql":  # SQLite has no lock on a row.
            with transaction.atomic():
                lock_duel(neighbour.duel_id)
                measure(f"{HELD_MOVES} moves in a duel that is locked", neighbour.move_while_held)
        measure(f"{REQUESTS} requests for pages at a time", neighbour.open_pages)
        measure(f"{SOCKETS} sockets that watch a duel", partial(flood, ping, is_player=False))
        measure(f"{SOCKETS} sockets that ask for snapshots", partial(flood, ping))
        measure(f"{SOCKETS} sockets that repeat 256 moves", partial(flood, long_move))
    targets.exit()


if __name__ == "__main__":
    main()
