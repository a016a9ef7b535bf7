"""What do `bench` and the Gymnasium environment cost? Run `python -m benchmarks.measuring`.

Each figure is the median of three runs. It exits 1 if the environment misses its target.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from random import Random
from statistics import fmean, median
from tempfile import TemporaryDirectory

import gymnasium

from arcade.base.types import Json
from tests.standins.models import ModelsStandIn

ID = "duels.game.environment:TileArcade-v0"
STEPS, LEAST_STEPS_A_SECOND = 100_000, 25_000
ENVIRONMENTS = {
    "The usual reward": {},
    "A race": {"format": "summit"},
    "The engine's values": {"reward": "engine"},
    "A race, with the engine's values": {"format": "summit", "reward": "engine"},
}


def random_play(settings: dict[str, str], steps: int) -> Iterator[Json]:
    """The `info` of each board, through `gymnasium.make`'s wrappers, with new games included."""
    env, dice = gymnasium.make(ID, **settings), Random(0)
    _, info = env.reset(seed=0)
    for _ in range(steps):
        yield info
        action = dice.choice(info["action_mask"].nonzero()[0].tolist())
        _, _, is_over, is_cut, info = env.step(action)
        if is_over or is_cut:
            _, info = env.reset()


def steps_a_second(settings: dict[str, str]) -> float:
    boards = random_play(settings, STEPS)
    next(boards)  # So that loading the engine is not timed.
    started = time.perf_counter()
    for _ in boards:
        pass
    return STEPS / (time.perf_counter() - started)


def tied_share(settings: dict[str, str]) -> float:
    """Of a random player's boards, those on which the two best moves have the same reward."""
    boards = random_play(settings, STEPS // 5)
    ranked = (sorted(info["move_values"][info["action_mask"] == 1]) for info in boards)
    return fmean(len(values) > 1 and values[-1] == values[-2] for values in ranked)


def bench_seconds(seeds: int) -> tuple[int, float, float]:
    """The calls, a run's time against a server that answers at once, and a second run's time."""
    with ModelsStandIn() as server, TemporaryDirectory() as folder:
        command = [Path(sys.executable).with_name("tile-arcade"), "bench", "--json", "--seeds"]
        command += [str(seeds), "--policies", "model:first", "--base-url", server.url]
        command += ["--calls", "1000000", "--html", "page.html"]
        times = []
        for _ in range(2):
            started = time.perf_counter()
            done = subprocess.run(command, cwd=folder, capture_output=True, check=True)
            times.append(time.perf_counter() - started)
    return json.loads(done.stdout)["policies"]["model:first"]["asked"]["calls"], *times


def main() -> bool:
    print("| The environment | Steps a second | Boards whose best two moves tie |\n|---|---|---|")
    is_met = True
    for name, settings in ENVIRONMENTS.items():
        pace, is_dense = median(steps_a_second(settings) for _ in range(3)), "reward" in settings
        print(f"| {name} | {pace:,.0f} | {f'{tied_share(settings):.1%}' if is_dense else ''} |")
        is_met &= is_dense or pace >= LEAST_STEPS_A_SECOND
    print("\n| Games | Calls | The whole command | Again, from its answers |\n|---|---|---|---|")
    for seeds in (1, 20, 200):
        calls, first, again = map(median, zip(*(bench_seconds(seeds) for _ in "123"), strict=True))
        print(f"| {seeds} | {calls:,} | {first:.1f} s | {again:.1f} s |")
    return is_met


if __name__ == "__main__":
    sys.exit(not main())
