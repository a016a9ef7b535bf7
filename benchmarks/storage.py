"""What an ended duel takes in the database, and how soon its replay opens.

Run `python -m benchmarks.storage`, and again under `.ci/with-services`. Sprints are the worst
case, since a duel's rows and analysis cost the same however long it is. People's moves come at a
median of half a second, spread widely. Jev is the tests' stand-in.
"""

import json
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from django.conf import settings
from django.db import connection
from django.test.utils import setup_databases, teardown_databases

import benchmarks.site  # noqa: F401 (It sets Django up.)
from arcade.operations.storage import TABLE_SIZES
from benchmarks.targets import Targets
from duels import tasks
from duels.game.record import packing
from duels.models import Duel, Event
from duels.review import coaching
from leaderboards.models import Result
from tests.duels.players import Browser, person
from tests.duels.whole_games import play_out
from tests.review.games import jev_duel

TABLES = ["duels_duel", "duels_seat", "duels_packedpart", "review_study", "leaderboards_result"]
WARM_UP, DUELS = 10, 60
MOST_BYTES_A_MOVE = 16
OPENINGS = 100


def table_sizes() -> dict[str, int]:
    """With indexes, and with the slack in their pages."""
    with connection.cursor() as cursor:
        cursor.execute(TABLE_SIZES[connection.vendor])
        sizes = cursor.fetchall()
    return {table: sum(size for name, size in sizes if name == table) for table in TABLES}


def finish(player: Browser, **manner: object) -> int:
    duel = play_out(player.duel["id"], **manner)
    tasks.verify_duel(str(duel.id))
    coaching.coach_waiting()
    tasks.pack_verified()
    if connection.vendor == "postgresql":  # As autovacuum would. It frees no room that is in use.
        with connection.cursor() as cursor:
            cursor.execute(f"VACUUM {', '.join(TABLES)}")
    return sum(seat.board.round for seat in duel.match.seats)


def against_engine(player: Browser) -> int:
    player.start(level="hard", moves=256)
    return finish(player)


def against_friend(player: Browser, friend: Browser) -> int:
    friend.join(player.start("friend", moves=256))
    return finish(player)


def measure_size(targets: Targets, what: str, play: Callable[[], int]) -> None:
    for _ in range(WARM_UP):
        play()
    before = table_sizes()
    moves = sum(play() for _ in range(DUELS))
    grown = {table: size - before[table] for table, size in table_sizes().items()}
    assert not Event.objects.exists()
    each = sum(grown.values()) / moves
    line = f"{what}, of {moves / DUELS:.0f} moves: {each:.1f} bytes a move"
    targets.check(f"{line} (at most {MOST_BYTES_A_MOVE})", each <= MOST_BYTES_A_MOVE)
    print("       A duel:", ", ".join(f"{name} {size // DUELS:,}" for name, size in grown.items()))


def measure_jev(targets: Targets) -> None:
    for rounds in (64, 512):
        events = jev_duel(rounds, "master", strong=True)["events"]
        lines = [json.dumps(event, separators=(",", ":")) for event in events]
        attempts = [line for line in lines if '"type":"jev_attempt"' in line]
        # The whole packed journal is charged to the attempts, and their rows only with their text.
        before, after = sum(map(len, attempts)), len(packing.pack(lines))
        sizes = f"{before // len(attempts):,} bytes each, and {after // len(attempts)} packed"
        line = f"{len(attempts):,} attempts of Jev's: {sizes}, {before / after:.0f} times less"
        targets.check(f"{line} (at least 10)", before >= 10 * after)


def measure_opening(player: Browser, move_cap: int) -> None:
    def opening_ms() -> float:
        started = time.thread_time()
        response = player.client.get(f"{player.path}/replay", headers={"Accept-Encoding": "gzip"})
        assert response.status_code == 200
        return 1000 * (time.thread_time() - started)

    player.start(level="master", moves=move_cap)
    moves = finish(player, skill="master", slips=0)
    typical = median(opening_ms() for _ in range(OPENINGS))
    print(f"       Opening a replay of {moves:,} moves: {typical:.1f} ms of the web process's CPU")


def main() -> None:
    targets = Targets()
    settings.ARCADE_RATE_LIMITS, settings.ALLOWED_HOSTS = False, ["testserver"]
    databases = setup_databases(verbosity=0, interactive=False, serialized_aliases=())
    try:
        ada, grace = Browser(person("Ada")), Browser(person("Grace"))
        measure_size(targets, "Published sprints", partial(against_engine, ada))
        assert Result.objects.count() == Duel.objects.count()
        measure_size(targets, "Sprints between friends", partial(against_friend, ada, grace))
        for move_cap in (256, 2048):
            measure_opening(ada, move_cap)
    finally:
        teardown_databases(databases, verbosity=0)
    measure_jev(targets)
    targets.exit()


if __name__ == "__main__":
    main()
