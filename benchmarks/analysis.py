"""How soon are a position and a long game answered? Run `python -m benchmarks.analysis`.

It asks a live site over HTTP, and exits 1 if a target is missed.
"""

import time
from itertools import islice
from statistics import median, quantiles

import httpx

from benchmarks import casual, long_game
from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from duels.game.rules import formats, records, spawns, verse
from duels.game.rules.board import Direction, play
from duels.game.study import bench

TRIALS, POSITIONS = 3, 200
ENDLESS = formats.FORMATS[formats.ENDLESS]


def file_of(seed: bytes, directions: list[Direction]) -> bytes:
    board = start = ENDLESS.starting_board(seed)
    moves = []
    for direction in directions:
        board, spawn = play(board, direction, spawns.after_move(seed, board.round))
        moves.append(records.written(direction, spawn))
    record = records.GameRecord(records.USUAL, start.cells, "".join(moves))
    return verse.write(record).encode("latin_1")


def time_review(http: httpx.Client, file: bytes) -> float:
    started = time.perf_counter()
    id = http.post("/api/v1/records", files={"file": file}).raise_for_status().json()["id"]
    while not http.get(f"/api/v1/records/{id}/coach").json()["ready"]:
        time.sleep(0.05)
    return 1000 * (time.perf_counter() - started)


def time_positions(http: httpx.Client, trial: int) -> list[float]:
    """From a weak game and a strong one, which no other trial has asked about."""
    seed, times = bench.seed_number(trial), []
    weak = [turn.before for turn in bench.turns(casual.choose, seed, ENDLESS)]
    strong = [
        turn.before for turn in islice(bench.turns(bench.POLICIES["master"], seed, ENDLESS), 3000)
    ]
    for boards in (weak, strong):
        for board in boards[:: max(2 * len(boards) // POSITIONS, 1)]:
            started = time.perf_counter()
            asked = {"board": verse.write_code(board.cells)}
            http.get("/api/v1/analysis", params=asked).raise_for_status()
            times.append(1000 * (time.perf_counter() - started))
    return times


def main() -> None:
    seed, directions = long_game.game()
    cold, warm, usual, slowest = [], [], [], []
    for trial in range(TRIALS):
        with (
            throwaway_site(ARCADE_RATE_LIMITS="off") as site,
            httpx.Client(base_url=site.url, timeout=60) as http,
        ):
            cold.append(time_review(http, file_of(seed, directions)))
            warm.append(time_review(http, file_of(seed, directions[:-1])))
            times = time_positions(http, trial)
            usual.append(median(times))
            slowest.append(quantiles(times, n=100)[-1])
    targets = Targets()
    targets.most("Milliseconds to open and review 50,000 moves, on a new site", median(cold), 5000)
    targets.most("The same, once the engine is loaded", median(warm), 5000)
    targets.most("Milliseconds for a position: the median", median(usual), 100)
    targets.most("The same: the 99th percentile", median(slowest), 100)
    targets.exit()


if __name__ == "__main__":
    main()
