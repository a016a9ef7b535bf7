"""What agents' requests cost. Run `python -m benchmarks.blocks_requests`; exits 1 on a miss."""

import sys
import time
from itertools import product

import httpx
import numpy as np
from django.contrib.auth import get_user_model
from django.db import connection, transaction
from django.db.models import F
from tqdm import trange

from benchmarks.site import throwaway_site
from blocks import storage
from blocks.demo.client import Client
from blocks.models import Builder, Change, Island
from blocks.world.geometry import Box, Point
from blocks.world.tables import ID

ROUNDS = 30
LOG_ROWS = 1_000_000
HOME = "goto 124 51 150"
ONE_BLOCK = "1 block"


def there_and_back(boxes: list[str]) -> list[list[str]]:
    return [[f"fill {box} planks" for box in boxes], [f"clear {box}" for box in boxes]]


# Five boxes of 1,000 cells and 200 of 25 that do not overlap, all in reach of HOME.
LARGE = [
    f"~{x} ~{y} ~{z} ~{x + 9} ~{y + 9} ~{z + 9}"
    for x, y, z in [(1, 1, 1), (-10, 1, 1), (1, 1, -10), (-10, 1, -10), (1, -9, 1)]
]
SMALL = [
    f"~{x} ~{y} ~{z} ~{x + 4} ~{y} ~{z + 4}"
    for y in range(10, -3, -1)
    for x in (-10, -5, 1, 6)
    for z in (-10, -5, 1, 6)
][:200]
SPREAD_OUT = [f"goto {x} {z}" for x, z in [(100, 135), (80, 115), (80, 85), (110, 80), (140, 80)]]

# Each case: the most that it may cost, as a multiple of one block, and its requests in turn.
CASES = {
    ONE_BLOCK: (None, [["place ~1 ~1 ~1 planks"], ["mine ~1 ~1 ~1"]]),
    "5,000 blocks in 5 commands": (10, there_and_back(LARGE)),
    "5,000 blocks in 200 commands": (10, there_and_back(SMALL)),
    "10 × `find stone 50` (from high up, the most candidates)": (20, [["find stone 50"] * 10]),
    "10 × `find snow 50` (far off)": (20, [["find snow 50"] * 10]),
    "10 × `find planks 50` (searches all 64 blocks)": (20, [["find planks 50"] * 10]),
    "10 × `find lapis_ore 50`, walking between": (
        20,
        [[line for go in SPREAD_OUT + SPREAD_OUT[::-1] for line in (go, "find lapis_ore 50")]],
    ),
    "200 × `goto x y z`, each searching for a footing": (20, [["goto ~ 5 ~"] * 200]),
    "10 × `map 32`": (20, [["map 32"] * 10]),
    "10 × `scan` of 16 × 33 × 33": (20, [["scan ~-16 ~-30 ~-16 ~16 ~-15 ~16"] * 10]),
}


def measure(client: Client) -> dict[str, float]:
    """Each case's fastest time, in milliseconds: other load on the machine only ever adds."""
    times: dict[str, list[float]] = {name: [] for name in CASES}
    for _ in trange(ROUNDS, desc="Requests", leave=False, disable=None):
        for name, (_, requests) in CASES.items():
            client.run(HOME, HOME)
            for commands in requests:
                started = time.perf_counter()
                reply = client.post("commands", commands=commands)
                times[name].append(1000 * (time.perf_counter() - started))
                assert not reply["failed"], reply["results_text"]
                assert not name.startswith("5,000") or "changed: 5000" in reply["message"]
    return {name: min(values) for name, values in times.items()}


@transaction.atomic
def bring_neighbours() -> None:
    """Eight strangers, whose land begins just past the benchmark's reach."""
    world, grid = storage.lock(), storage.open_grid()
    for x, z in set(product((106, 124, 142), (132, 150, 168))) - {(124, 150)}:
        name, house = f"at-{x}-{z}", Box.around(Point(x, 33, z), 3)
        player = get_user_model().objects.create(username=name, name=name, kind="agent")
        owner = Builder.objects.create(player=player, x=x, y=37, z=z).pk
        bricks = np.full(house.shape, ID["bricks"], np.uint8)
        grid.write(house, bricks, np.full(house.shape, owner, np.int32))
    storage.announce(world, storage.save_blocks(world, grid))


def lengthen_log() -> None:
    sample = Change.objects.earliest("seq")
    Island.objects.update(seq=F("seq") + LOG_ROWS)
    first = storage.island().seq - LOG_ROWS + 1
    copy = {"builder_id": sample.builder_id, "packed_cells": sample.packed_cells}
    for start in trange(first, first + LOG_ROWS, 10_000, desc="Log", leave=False, disable=None):
        Change.objects.bulk_create(Change(seq=seq, **copy) for seq in range(start, start + 10_000))


def main() -> bool:
    unpaced = throwaway_site(ARCADE_RATE_LIMITS="off")  # Or the waits would be measured.
    with unpaced as site, httpx.Client(base_url=site.url, timeout=60) as http:
        client = Client(http)
        client.sign_in("benchmark", "a-long-password")
        client.run("goto 124 150")
        Builder.objects.update(inventory={"planks": 6000, "pickaxe": 1})
        ground = client.player["y"]
        client.run("place ~1 ~8 ~ planks", "goto ~1 ~9 ~", "place ~-1 ~6 ~ planks")
        client.run(f"goto 124 {ground + 16} 150", "place 124 50 150 planks")
        fresh = measure(client)
        lengthen_log()
        aged = measure(client)
        bring_neighbours()
        crowded = measure(client)

    print(f"\n| On {connection.display_name} | ms | × one block | long log | and neighbours |")
    print("|---|---|---|---|---|")
    met = True
    for name, (most, _) in CASES.items():
        ratio = fresh[name] / fresh[ONE_BLOCK]
        print(
            f"| {name} | {fresh[name]:.1f} | {ratio:.1f} | {aged[name]:.1f} | {crowded[name]:.1f} |"
        )
        met &= ratio <= (most or 1) and aged[name] < 1.3 * fresh[name]
    return met


if __name__ == "__main__":
    sys.exit(not main())
