"""What a crowd in Blocks World costs the server, and a duellist on it.

Run `python -m benchmarks.blocks_crowd`.
"""

import asyncio
import multiprocessing
import os
import random
import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_int
from pathlib import Path
from statistics import median, quantiles
from threading import Event, Thread

from websockets.asyncio.client import ClientConnection, connect

from benchmarks.duels import started, timed_move
from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from tests.blocks.playing import Agent
from tests.site import Site, wait_for

RUNS = 3
LINES = 6
LINES_A_SECOND = 4
MOVES = 50
HEARTBEAT_SECONDS = 5  # As the page's.


async def watch(url: str, count: int, beats: bool, joined: c_int, heard: c_int) -> None:
    async def beat(socket: ClientConnection) -> None:
        await asyncio.sleep(random.uniform(0, HEARTBEAT_SECONDS))
        while beats:
            await socket.send('{"type": "ping"}')
            await asyncio.sleep(HEARTBEAT_SECONDS)

    async def follow(socket: ClientConnection) -> None:
        async for message in socket:
            heard.value += '"change"' in message

    async with asyncio.TaskGroup() as tasks:
        for _ in range(count):
            socket = await connect(url, ping_interval=None, proxy=None)
            tasks.create_task(beat(socket))
            tasks.create_task(follow(socket))
            joined.value += 1


@contextmanager
def crowd_of(count: int, site: Site, *, beats: bool) -> Iterator[c_int]:
    """In a process of its own. Gives the number of changes that it has heard."""
    joined, heard = (multiprocessing.Value("i", 0, lock=False) for _ in range(2))
    url = f"{site.socket_url}/ws/blocks-world"
    crowd = multiprocessing.get_context("fork").Process(
        target=lambda: asyncio.run(watch(url, count, beats, joined, heard))
    )
    crowd.start()
    try:
        wait_for(lambda: joined.value == count)
        yield heard
    finally:
        crowd.kill()
        crowd.join()


def cpu_ms(site: Site) -> float:
    fields = Path(f"/proc/{site.processes['web'].pid}/stat").read_text().split()
    return 1000 * (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def cost_of_a_line(site: Site, agent: Agent, count: int) -> float:
    """Without heartbeats, whose cost goes by the clock and not by the line."""
    costs = []
    with crowd_of(count, site, beats=False) as heard:
        for _ in range(RUNS):
            before = cpu_ms(site)
            for _ in range(LINES):
                everyone = heard.value + count
                agent.do("say Hello, everyone")
                wait_for(lambda everyone=everyone: heard.value >= everyone)
            costs.append((cpu_ms(site) - before) / LINES)
    print(f"CPU for a chat line with {count:,} watchers: {median(costs):.0f} ms")
    return median(costs)


def moves_during_chat(site: Site, agent: Agent, count: int) -> tuple[float, float]:
    """The median and the 90th percentile."""
    done, said, times = Event(), [], []

    def chat() -> None:
        while not done.wait(1 / LINES_A_SECOND):
            said.append(agent.do("say Hello, everyone"))

    player, talker = started(site, "engine", "easy"), Thread(target=chat)
    with crowd_of(count, site, beats=True) as heard, player.connect() as socket:
        talker.start()
        for _ in range(MOVES):
            time.sleep(random.uniform(0, 0.2))
            times.append(timed_move(player, socket))
        done.set()
        talker.join()
        wait_for(lambda: heard.value == count * len(said), what="every watcher to hear every line")
    return median(times), quantiles(times, n=10)[-1]


def main() -> None:
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    targets = Targets()
    with throwaway_site(ARCADE_RATE_LIMITS="off") as site:
        agent = Agent("talker", site=site)
        agent.do("look")
        runs = [[moves_during_chat(site, agent, count) for count in (1000, 0)] for _ in range(RUNS)]
        for place, name in enumerate(("The median move", "The 90th percentile")):
            watched, alone = (median(run[side][place] for run in runs) for side in (0, 1))
            targets.ratio(f"{name} with 1,000 watchers, and none", watched, alone, 2)
        few, many = (cost_of_a_line(site, agent, count) for count in (250, 2000))
        # Linear is 1, and quadratic 8.
        targets.ratio(
            "A line's CPU for each watcher, of 2,000 and of 250", many / 2000, few / 250, 1.25
        )
    targets.exit()


if __name__ == "__main__":
    main()
