"""Whether a site's memory and open files level off over 20,000 duels, and what it uses when idle.

In each duel a guest opens its socket, makes a few moves and resigns. Every tenth has a new guest,
who opens the home page and the duel's page too. The site verifies, packs and reviews every duel.
Run `python -m benchmarks.soak`, and for the full set-up put `.ci/with-services` in front. A number
after it is how many duels to play.
"""

import asyncio
import sys
import time
from statistics import median

import httpx
import psutil

from arcade.base import use
from arcade.operations import load
from benchmarks.site import processor_seconds, throwaway_site
from benchmarks.targets import Targets
from duels.models import Duel
from duels.review.models import Study
from tests.site import Site, wait_for

DUELS, STAGES, AT_ONCE, DUELS_A_GUEST, MOVES = 20_000, 20, 4, 10, 3
MOST_BYTES_A_DUEL, MOST_MORE_FILES = 1000, 10
RUNS, IDLE_SECONDS = 3, 40


async def play(url: str, count: int) -> None:
    tls = httpx.create_ssl_context()

    async def visit(guest: load.LoadPlayer) -> None:
        for number in range(DUELS_A_GUEST):
            await guest.start_duel()
            if not number:
                (await guest.http.get(f"/duels/{guest.duel['id']}")).raise_for_status()
            async with guest.open_socket() as socket:
                await guest.hear(socket)
                for _ in range(MOVES):
                    await guest.move(socket)
            (await guest.post(f"/api/v1/duels/{guest.duel['id']}/resign", {})).raise_for_status()
        await guest.http.aclose()

    async def one_after_another() -> None:
        for _ in guests:
            await visit(load.LoadPlayer(url, {"opponent": "engine"}, load.Tally(), tls))

    guests = iter(range(count // DUELS_A_GUEST))
    await asyncio.gather(*(one_after_another() for _ in range(AT_ONCE)))


def is_all_done() -> bool:
    to_review = Study.objects.exclude(coach_due_at=None)
    return not (Duel.objects.filter(packed=None).exists() or to_review.exists())


def held_by(site: Site) -> tuple[int, int]:
    """The bytes and the open files of its main processes."""
    processes = [psutil.Process(each.pid) for each in site.processes.values()]
    return sum(p.memory_info().rss for p in processes), sum(p.num_fds() for p in processes)


def idle_share(site: Site) -> float:
    before = processor_seconds(site.every_process())
    time.sleep(IDLE_SECONDS)
    return (processor_seconds(site.every_process()) - before) / IDLE_SECONDS


def main() -> None:
    targets, held = Targets(), []
    a_stage = int(sys.argv[1] if sys.argv[1:] else DUELS) // STAGES
    with throwaway_site(ARCADE_RATE_LIMITS="off") as site:
        for stage in range(1, STAGES + 1):
            asyncio.run(play(site.url, a_stage))
            wait_for(is_all_done, 1200)
            held.append(held_by(site))
            size, files = held[-1]
            print(f"       {stage * a_stage:,} duels: {size >> 20} MB, {files} files", flush=True)
        time.sleep(use.LASTS_SECONDS)
        idle = 100 * median(idle_share(site) for _ in range(RUNS))
    (size_halfway, files_halfway), (size, files) = held[STAGES // 2 - 1], held[-1]
    growth = (size - size_halfway) / (a_stage * STAGES / 2)
    targets.most("Bytes more for each duel of the second half", growth, MOST_BYTES_A_DUEL)
    targets.most("More open files after the second half", files - files_halfway, MOST_MORE_FILES)
    targets.check(f"An idle site's share of a core: {idle:.2f}% (under 1%)", idle < 1)
    targets.exit()


if __name__ == "__main__":
    main()
