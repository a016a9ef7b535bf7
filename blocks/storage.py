"""Keeps the world in the database: chunks as they stand, and a log of how they got there.

Every change takes the island's lock first. One lock cannot deadlock, and it makes sequence
numbers follow the order of commits with no gaps, which is what spectators rely on.

On SQLite that lock stops every duel too, so `change` works a change out before it takes the lock.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime, timedelta
from threading import Lock
from typing import Any, TypeVar

from django.conf import settings
from django.db import connection, transaction
from django.db.models import F
from django.utils import timezone
from tqdm import tqdm

from arcade.base.pools import READING
from arcade.base.progress import Progress
from arcade.base.waiting import release_database
from blocks import news
from blocks.models import Builder, Change, Chunk, Island, Sapling, Sign
from blocks.world import grid, limits, terrain
from blocks.world.geometry import WORLD, Blocks
from blocks.world.tables import SAPLING, SIGN
from blocks.world.trees import count_wood

Plan = TypeVar("Plan")
T = TypeVar("T")
# Begins the transaction that saves a request. An agent's puzzle is spent in that same one.
Atomic = Callable[[], AbstractContextManager[object]]

TRIES_ON_SQLITE = 5

_line = Lock()


class _Overtaken(Exception):
    """The island changed while a plan was being worked out."""


def island() -> Island:
    return Island.objects.first() or make_island()


def lock() -> Island:
    """Wait for the right to change the world, which lasts until the transaction ends."""
    locked = Island.objects.select_for_update()
    return locked.first() or locked.get(pk=make_island().pk)


@contextmanager
def in_line() -> Iterator[None]:
    """Wait until no other thread of this process is working on the island.

    So they do not spoil each other's plans, and only one of them holds a database connection, or
    vies with duels for the GIL.
    """
    if connection.in_atomic_block:  # The thread ahead may be waiting for a lock that we hold.
        yield
        return
    if _line.locked():
        release_database()
    with _line:
        yield


def change(
    work_out: Callable[[Island], Plan],
    save: Callable[[Island, Plan], T],
    atomic: Atomic = transaction.atomic,
) -> T:
    """Work out a plan with no transaction open, and save it under the lock if the island is still
    as it was. `work_out` may be called again, so it must change nothing.

    After too many tries it works under the lock, so that a slow plan cannot lose for ever. A row's
    lock stops no duel, so there one try is enough. SQLite has one process, and only staff's work
    and erasure pass its line.
    """
    with in_line():
        for _ in range(1 if connection.features.has_select_for_update else TRIES_ON_SQLITE):
            plan = work_out(seen := island())
            with suppress(_Overtaken), atomic():
                if (world := lock()).seq != seen.seq:
                    raise _Overtaken
                return save(world, plan)
        with atomic():
            world = lock()
            return save(world, work_out(world))


def make_island() -> Island:
    seed = settings.BLOCKS_SEED or secrets.token_hex(8)
    with tqdm(total=len(terrain.STAGES), desc="Making the island", unit="step") as bar:
        progress = Progress(lambda stage, share: bar.update())
        return store_island(seed, READING.run(terrain.generate, seed, progress=progress))


def store_island(seed: str, blocks: Blocks) -> Island:
    plots = {key: blocks[grid.chunk_box(key).within(WORLD)] for key in range(grid.CHUNK_COUNT)}
    with transaction.atomic():
        # Of two processes that race to make it, one wins.
        made, is_new = Island.objects.get_or_create(
            pk=1, defaults={"seed": seed, "spawn_index": terrain.SPAWN.index}
        )
        if is_new:
            Chunk.objects.bulk_create(
                Chunk(key=key, blocks=grid.pack(plot), first_wood=count_wood(plot))
                for key, plot in plots.items()
            )
    return made


def _load_chunks(keys: list[int]) -> dict[int, grid.Chunk]:
    rows = Chunk.objects.filter(key__in=keys).values_list("key", "blocks", "owners")
    return {key: grid.Chunk(bytes(blocks), bytes(owners)) for key, blocks, owners in rows}


def open_grid() -> grid.Grid:
    return grid.Grid(_load_chunks)


def next_growth() -> datetime:
    return timezone.now() + timedelta(minutes=limits.SAPLING_MINUTES)


class Edit:
    """What has changed in a grid, compared and packed, so that saving it takes little time."""

    def __init__(self, cells: grid.Grid) -> None:
        self.changes = cells.changes()
        self.scores = grid.score_changes(self.changes)
        self.chunks = [
            Chunk(key=key, blocks=grid.pack(chunk.blocks), owners=grid.pack(chunk.owners))
            for key, chunk in cells.written_chunks().items()
        ]


def save_blocks(world: Island, edit: Edit, by: Builder | None = None) -> grid.Changes:
    """Store what changed, and log it.

    The caller holds the lock, and must `announce` the changes, which takes their sequence number.
    """
    if len(changes := save_unlogged(edit)):
        Change.objects.create(seq=world.seq + 1, builder=by, packed_cells=changes.tobytes())
    return changes


def save_and_announce(world: Island, edit: Edit) -> None:
    """For a change that is no builder's. The caller holds the lock."""
    if len(changes := save_blocks(world, edit)):
        announce(world, changes)


def save_unlogged(edit: Edit) -> grid.Changes:
    """Store what changed, with all that follows from it: scores, signs and saplings."""
    if not len(changes := edit.changes):
        return changes
    Chunk.objects.bulk_create(
        edit.chunks,
        update_conflicts=True,
        unique_fields=["key"],
        update_fields=["blocks", "owners"],
    )
    for owner, points in edit.scores.items():
        Builder.objects.filter(pk=owner).update(score=F("score") + points)

    for rows, block in [(Sign.objects, SIGN), (Sapling.objects, SAPLING)]:
        if gone := changes["index"][changes["old"] == block].tolist():
            rows.filter(index__in=gone).delete()
    if planted := changes["index"][changes["new"] == SAPLING].tolist():
        due = next_growth()
        Sapling.objects.bulk_create(Sapling(index=index, due_at=due) for index in planted)
    return changes


def announce(world: Island, changes: grid.Changes | None = None, **other_news: Any) -> None:
    """Number this change and tell spectators when it commits. The caller holds the lock."""
    world.seq += 1
    world.save(update_fields=["seq"])
    news.send_on_commit(world.seq, changes, other_news)


def announce_revision(world: Island) -> None:
    """Something that pages may be showing is taken back, so they read everything again."""
    world.revised_at_seq = world.seq + 1
    world.save(update_fields=["revised_at_seq"])
    announce(world, refresh=True)
