"""What a move, a bundle and a verification cost. Run `python -m benchmarks.duels`."""

import io
import json
import random
import time
from collections.abc import Callable
from statistics import median

from websockets.sync.client import ClientConnection

from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from duels.game.minds import engine
from duels.game.record import bundle, chain, verifier
from duels.game.rules import spawns
from duels.game.rules.board import Board
from tests.duels.players import is_playing
from tests.duels.remote import Remote, hear, send
from tests.site import Site, wait_for
from tests.standins.jev import JevStandIn

TIMED_MOVES = 200
PAUSE_SECONDS = 0.125  # On average, so that each of two duels is played at 4 moves a second.


def timed_move(player: Remote, socket: ClientConnection) -> float:
    """Milliseconds until a move is answered. The master level chooses it, so that games last."""
    you = player.duel["you"]
    direction = engine.choose(Board(tuple(you["cells"])), "master")
    started = time.perf_counter()
    send(socket, type="move", round=you["round"], direction=direction)
    player.duel = hear(socket, lambda heard: heard["you"]["round"] > you["round"])
    return 1000 * (time.perf_counter() - started)


def medians_in_turn(first: Remote, second: Remote, moves: int) -> list[float]:
    """Two duels move alternately, so that both meet the same noise."""
    with first.connect() as first_socket, second.connect() as second_socket:
        times: tuple[list[float], list[float]] = ([], [])
        for _ in range(moves):
            for player, socket, taken in zip(
                (first, second), (first_socket, second_socket), times, strict=True
            ):
                if is_playing(player.duel):
                    taken.append(timed_move(player, socket))
                time.sleep(random.uniform(0, 2 * PAUSE_SECONDS))
    return [median(taken) for taken in times]


def started(site: Site, opponent: str, level: str) -> Remote:
    player = Remote(site)
    player.start(opponent, level=level)
    return player


def played_to(site: Site, round_: int) -> Remote:
    """A duel against the master level in which the player has lasted this long."""
    while True:
        player = started(site, "engine", "master")
        with player.connect() as socket:
            while is_playing(player.duel) and player.duel["you"]["round"] < round_:
                timed_move(player, socket)
        if is_playing(player.duel):
            return player


def fastest_of(work: Callable[[], object]) -> float:
    times = []
    for _ in range(15):
        begun = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - begun))
    return min(times)


def read_and_rehash(content: bytes) -> None:
    """The least that any verifier must do."""
    parsed = json.loads(content)
    for event in parsed["events"]:
        assert event.pop("hash") == chain.digest(event)
    seed = bytes.fromhex(parsed["seed"])
    for round_ in range(parsed["manifest"]["moveCap"]):
        spawns.after_move(seed, round_)


def main() -> None:
    targets = Targets()
    with (
        JevStandIn(delay=0.25) as jev,
        throwaway_site(TYPESAFE_API_KEY=jev.key, TYPESAFE_BASE_URL=jev.url) as site,
    ):
        against_engine, against_jev = medians_in_turn(
            started(site, "engine", "normal"), started(site, "jev", "normal"), TIMED_MOVES
        )
        targets.ratio(
            "A move against a 250 ms Jev, and the engine", against_jev, against_engine, 1.2
        )

        endings = None
        while endings != ["move_cap", "move_cap"]:  # The master level is blocked now and then.
            long = played_to(site, 1980)
            early, late = medians_in_turn(played_to(site, 5), long, 40)
            with long.connect() as socket:
                while is_playing(long.duel):
                    timed_move(long, socket)
            wait_for(lambda player=long: player.look()["verified"])
            endings = [long.duel[side]["status"] for side in ("you", "opponent")]
        targets.ratio("Moves 1,981 to 2,020, and 6 to 45", late, early, 1.2)
        content = long.http.get(f"{long.path}/bundle").content

    targets.most("Bytes a round in a 2,048-round bundle", len(content) / 2048, 1100)
    verifying = fastest_of(lambda: verifier.verify(bundle.read(io.BytesIO(content))))
    least = fastest_of(lambda: read_and_rehash(content))
    targets.ratio("Verifying it, and reading it with its hashes and spawns", verifying, least, 2)
    targets.exit()


if __name__ == "__main__":
    main()
