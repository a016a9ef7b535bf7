"""Keeps the world in the database: chunks as they stand, and a log of how they got there.

Every change takes the island's lock first. One lock cannot deadlock, and it makes sequence
numbers follow the order of commits with no gaps, which is what spectators rely on.
"""

import secrets
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from tqdm import tqdm

from blocks import news
from blocks.models import Builder, Change, Chunk, Island, Sapling, Sign
from blocks.world import grid, limits
from blocks.world.geometry import WORLD
from blocks.world.tables import SAPLING, SIGN
from blocks.world.trees import count_wood


def island() -> Island:
    return Island.objects.first() or make_island()


def lock() -> Island:
    """Wait for the right to change the world, which lasts until the transaction ends."""
    locked = Island.objects.select_for_update()
    return locked.first() or locked.get(pk=make_island().pk)


def make_island() -> Island:
    from blocks.world import terrain  # Loads Numba, which no later request needs.

    seed = settings.BLOCKS_SEED or secrets.token_hex(8)
    with tqdm(total=len(terrain.STAGES), desc="Making the island", unit="step") as progress:
        blocks = terrain.generate(seed, progress.update)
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


def save_blocks(world: Island, cells: grid.Grid, by: Builder | None = None) -> grid.Changes:
    """Store what changed, and log it.

    The caller holds the lock, and must `announce` the changes, which takes their sequence number.
    """
    if len(changes := save_unlogged(cells)):
        Change.objects.create(seq=world.seq + 1, builder=by, packed_cells=changes.tobytes())
    return changes


def save_unlogged(cells: grid.Grid) -> grid.Changes:
    """Store what changed, with all that follows from it: scores, signs and saplings."""
    changes = cells.changes()
    if not len(changes):
        return changes
    Chunk.objects.bulk_create(
        [
            Chunk(key=key, blocks=grid.pack(chunk.blocks), owners=grid.pack(chunk.owners))
            for key, chunk in cells.written_chunks().items()
        ],
        update_conflicts=True,
        unique_fields=["key"],
        update_fields=["blocks", "owners"],
    )
    for owner, points in grid.score_changes(changes).items():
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
