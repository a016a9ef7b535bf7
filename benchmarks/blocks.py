"""What Blocks World costs a duellist. Run `python -m benchmarks.blocks`; it exits 1 on a miss.

One agent sends each of the costliest requests that the rules allow, again and again. Rate limits
are off, so it never rests as a real one must. Each figure is the median of three runs.
"""

import asyncio
import multiprocessing
import random
import resource
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from ctypes import c_int
from functools import partial
from itertools import product
from statistics import median

import numpy as np
from django.db import connection, transaction
from django.utils.crypto import get_random_string
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.site import throwaway_site

# isort: split
from arcade.accounts.agents import puzzles
from benchmarks.duels import started, timed_move
from benchmarks.targets import Targets
from blocks import storage
from blocks.demo.client import solve
from blocks.models import Builder, Change, Island
from blocks.world.geometry import Box, Point
from blocks.world.grid import CHANGE
from tests.blocks.playing import HTTP, Agent, lay
from tests.duels.players import is_playing
from tests.duels.remote import Remote
from tests.site import Site, wait_for

MOST_MS = 250
RUNS = 3
RUN_SECONDS = 1.5
WATCHERS = 1000
HEARTBEAT_SECONDS = 5  # As the page's.

PERCH = Point(124, 51, 150)  # In the sky, beside a village.
NEIGHBOURS = [f"neighbour{number}" for number in range(200)]
# A walk through 100 chunks, each step within one `goto` of the last.
ROWS = [[(x, z) for x in range(56, 216, 16)] for z in range(152, -8, -16)]
TOUR = [stop for number, row in enumerate(ROWS) for stop in row[:: -1 if number % 2 else 1]]
# Five boxes of 1,000 cells that do not overlap, all in reach.
BOXES = [
    f"~{x} ~{y} ~{z} ~{x + 9} ~{y + 9} ~{z + 9}"
    for x, y, z in [(1, 1, 1), (-10, 1, 1), (1, 1, -10), (-10, 1, -10), (1, -9, 1)]
]
SAPLINGS = "5,000 saplings planted and cleared"
BLUEPRINT = "/".join(["|".join(["P.P" + "." * 13] * 16)] * 16)


def on_tour(command: str) -> list[str]:
    return [line for x, z in TOUR for line in (f"goto {x} {z}", command)]


FLOORS = on_tour("fill ~-9 ~3 ~-9 ~9 ~3 ~9 bricks")  # The agent has no bricks.


def found_village(site: Site) -> Agent:
    """Returns an agent on the perch. The others are online, and 36 of them have houses."""
    owners = [Agent(name, at=(20, 60, 20)).builder.pk for name in NEIGHBOURS]
    Builder.objects.update(last_seen="2100-01-01T00:00Z")
    for x, z in product(range(84, 174, 15), range(172, 250, 15)):
        lay("bricks", *Box.around(Point(x, 33, z), 3), owner=owners.pop())
    lay("stone", PERCH.moved(y=-1))
    return Agent("greedy", at=PERCH, site=site)


def requests_of(agent: Agent) -> dict[str, Callable[[], object]]:
    def send(*batches: list[str], start: Point = PERCH, changes: int = 0, **options: bool) -> None:
        agent.carry(planks=9000, sapling=9000, pickaxe=1)
        for commands in batches:
            Builder.objects.filter(player=agent.player).update(**start._asdict())
            reply = agent.post("commands", commands=commands, **options).raise_for_status().json()
            assert reply.get("dry_run") or int(reply["message"].split()[-1][:-1]) >= changes

    def dry_run_by_mcp() -> None:
        puzzle = puzzles.issue()
        answer = {"camp_check": puzzle["token"], "camp_answer": solve(puzzle["puzzle"])}
        arguments = {"commands": FLOORS, "dry_run": True, **answer}
        params = {"name": "blocks_commands", "arguments": arguments}
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        headers = agent.headers | {"Accept": "application/json, text/event-stream"}
        reply = HTTP.post(f"{agent.site.url}/mcp", json=call, headers=headers, timeout=120)
        assert "Dry run" in reply.text, reply.text

    def picture_and_review() -> None:
        box = f"0,0,0,255,63,{random.randrange(128, 256)}"
        picture = f"{agent.site.url}/games/blocks-world/picture.png?box={box}"
        HTTP.get(picture, timeout=120).raise_for_status()
        agent.post("status", rating=5, review="Fine.").raise_for_status()

    on_the_ground = partial(send, start=Point(56, 60, 152))
    dry_run_by_mcp()  # The first call loads the SDK, once in the life of a process.
    return {
        "a dry run of 100 walks and floors": partial(on_the_ground, FLOORS, dry_run=True),
        "that dry run by MCP": dry_run_by_mcp,
        "200 fills on others' land": partial(
            send, ["fill ~-9 ~5 ~-9 ~9 ~5 ~9 planks"] * 200, start=Point(99, 37, 187)
        ),
        "200 blueprints out of reach": partial(
            send, [f"build ~ ~-30 ~ P=planks {BLUEPRINT}"] * 200
        ),
        "a megabyte of words": partial(send, ["fill " + "~1 " * 1650] * 200),
        "a megabyte of legends": partial(send, ["build ~ ~ ~ " + "a=log," * 1900 + " a"] * 85),
        "10 searches": partial(send, ["find stone 50"] * 10),
        SAPLINGS: partial(
            send,
            [f"fill {box} sapling" for box in BOXES],
            [f"clear {box}" for box in BOXES],
            changes=5000,
        ),
        "signs in 100 chunks": partial(
            on_the_ground, on_tour("sign ~ ~5 ~ Hello"), on_tour("mine ~ ~5 ~"), changes=80
        ),
        "gifts to 200 agents": partial(send, [f"give {name} planks" for name in NEIGHBOURS]),
        "pictures and reviews": picture_and_review,
    }


def leaving(site: Site, name: str) -> Callable[[], None]:
    """An agent that has roofed the whole island, two blocks at a time, deletes its account."""
    agent = Agent(name, at=PERCH, site=site)
    builder, cells = agent.builder, np.zeros(2, CHANGE).tobytes()
    with transaction.atomic():
        lay("planks", (0, 62, 0), (255, 63, 255), owner=builder.pk)
        seqs = range(first := storage.island().seq + 1, first + 256 * 256)
        Change.objects.bulk_create(Change(seq=n, builder=builder, packed_cells=cells) for n in seqs)
        Island.objects.update(seq=seqs[-1])

    def leave() -> None:
        token = get_random_string(32)
        headers = agent.headers | {"Cookie": f"csrftoken={token}", "X-CSRFToken": token}
        form = {"typed_id": agent.player.account_id}
        reply = HTTP.post(f"{site.url}/players/me/delete", data=form, headers=headers, timeout=120)
        assert reply.is_redirect, reply.text
        time.sleep(RUN_SECONDS)  # It cannot be done twice.

    return leave


async def watch(url: str, joined: c_int) -> None:
    async def beat(socket: ClientConnection) -> None:
        await asyncio.sleep(random.uniform(0, HEARTBEAT_SECONDS))
        while True:
            await socket.send('{"type": "ping"}')
            await asyncio.sleep(HEARTBEAT_SECONDS)

    async def follow(socket: ClientConnection) -> None:
        async for _ in socket:
            pass

    async with asyncio.TaskGroup() as tasks:
        for _ in range(WATCHERS):
            socket = await connect(url, ping_interval=None, proxy=None)
            tasks.create_task(beat(socket))
            tasks.create_task(follow(socket))
            joined.value += 1


@contextmanager
def crowd(site: Site) -> Iterator[None]:
    """In a process of its own, so that it does not slow the duellist's clock."""
    joined = multiprocessing.Value("i", 0, lock=False)
    watchers = multiprocessing.get_context("fork").Process(
        target=lambda: asyncio.run(watch(f"{site.socket_url}/ws/blocks-world", joined))
    )
    watchers.start()
    try:
        wait_for(lambda: joined.value == WATCHERS)
        yield
        assert watchers.is_alive(), "A watcher was cut off."
    finally:
        watchers.kill()
        watchers.join()


def slowest_move(player: Remote, request: Callable[[], object]) -> float:
    """In milliseconds, while the request is made at least once."""

    def repeat() -> None:
        until = time.monotonic() + RUN_SECONDS
        with closing(connection):  # This thread's, which PostgreSQL's pool would never get back.
            while time.monotonic() < until:
                request()

    times = []
    with player.connect() as socket, ThreadPoolExecutor(1) as pool:
        timed_move(player, socket)
        requests = pool.submit(repeat)
        while not requests.done() and is_playing(player.duel):
            times.append(timed_move(player, socket))
            time.sleep(random.uniform(0, 0.04))
        requests.result()
    return max(times)


def main() -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    targets = Targets()
    with throwaway_site(ARCADE_RATE_LIMITS="off") as site:

        def measure(beside: str, request: Callable[[], object]) -> None:
            measure_each(beside, [request] * RUNS)

        def measure_each(beside: str, requests: Iterable[Callable[[], object]]) -> None:
            runs = [slowest_move(started(site, "engine", "easy"), each) for each in requests]
            targets.most(f"The slowest move, in ms, beside {beside}", median(runs), MOST_MS)

        def chat() -> None:
            agent.do("say Hello, everyone")
            time.sleep(0.25)

        agent = found_village(site)
        measure("nothing", partial(time.sleep, RUN_SECONDS))
        requests = requests_of(agent)
        for name, request in requests.items():
            measure(name, request)
        with crowd(site):
            measure(f"chat that {WATCHERS:,} watch", chat)
            measure(f"{SAPLINGS} while {WATCHERS:,} watch", requests[SAPLINGS])
        leavers = (leaving(site, f"leaver{number}") for number in range(RUNS))
        measure_each("an agent that has built much, and deletes its account", leavers)
    targets.exit()


if __name__ == "__main__":
    main()
