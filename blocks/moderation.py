"""What staff, retention and erasure do to the world. All of it is safe while agents play."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import QuerySet

from blocks import storage
from blocks.models import Builder, Change, ChatLine, Chunk, Island, Review, Sign
from blocks.world.geometry import WORLD
from blocks.world.grid import CHANGE, NOBODY, Changes, Grid, chunk_box
from blocks.world.moving import settled
from blocks.world.tables import AIR, SIGN

BATCH = 500


@transaction.atomic
def remove_words(rows: QuerySet[ChatLine] | QuerySet[Review]) -> None:
    """Delete chat lines or reviews, and have open pages drop them."""
    world = storage.lock()
    rows.delete()
    storage.announce(world, refresh=True)


@transaction.atomic
def remove_signs(signs: QuerySet[Sign]) -> None:
    world, grid = storage.lock(), storage.open_grid()
    for sign in signs.all():
        grid.put(sign.at, AIR)
    storage.announce(world, storage.save_blocks(world, grid))


@transaction.atomic
def roll_back(builder: Builder, since: datetime) -> int:
    """Undo a builder's changes since a time, and return how many cells that changed.

    A cell that anyone else has changed since is left alone. Inventories are not touched, and a
    sign that was taken down stays down, because its words are gone.
    """
    world, grid = storage.lock(), storage.open_grid()
    first = builder.changes.filter(made_at__gte=since).order_by("seq").first()
    if not first:
        return 0
    blocks, owners = grid.blocks(WORLD), grid.owners(WORLD)
    others_work = np.zeros(WORLD.shape, dtype=bool)
    for by, cells in _newest_first(first.seq):
        x, z, y = np.unravel_index(cells["index"], (WORLD.shape[0], WORLD.shape[2], WORLD.shape[1]))
        if by != builder.pk:
            others_work[x, y, z] = True
            continue
        as_left = (blocks[x, y, z] == cells["new"]) & (owners[x, y, z] == cells["new_owner"])
        undo = as_left & ~others_work[x, y, z]
        at = x[undo], y[undo], z[undo]
        blocks[at], owners[at] = cells["old"][undo], cells["old_owner"][undo]

    wordless = (blocks == SIGN) & ((grid.blocks(WORLD) != SIGN) | (grid.owners(WORLD) != owners))
    blocks[wordless], owners[wordless] = AIR, NOBODY
    restored = np.unique(owners[owners != NOBODY]).tolist()
    living = list(Builder.objects.filter(id__in=restored).values_list("id", flat=True))
    owners[~np.isin(owners, living)] = NOBODY
    grid.write(WORLD, blocks, owners)

    changes = storage.save_blocks(world, grid)
    _settle_everyone(grid)
    storage.announce(world, changes, refresh=True)
    return len(changes)


def _newest_first(first_seq: int) -> Iterator[tuple[int, Changes]]:
    log = Change.objects.filter(seq__gte=first_seq, builder__isnull=False).order_by("-seq")
    for by, packed in log.values_list("builder", "packed_cells").iterator(BATCH):
        yield by, np.frombuffer(packed, CHANGE)


def _settle_everyone(grid: Grid) -> None:
    for builder in Builder.objects.online():
        if (feet := settled(grid, builder.at)) != builder.at:
            Builder.objects.filter(pk=builder.pk).update(**feet._asdict())


def release_blocks(instance: Builder, **signal: Any) -> None:
    """Before a builder is deleted: their signs come down, and their blocks become nobody's."""
    world, grid = storage.lock(), storage.open_grid()
    for key in built_on_chunks(grid):
        plot = chunk_box(key)
        blocks, owners = grid.blocks(plot), grid.owners(plot)
        if (theirs := owners == instance.pk).any():
            blocks[theirs & (blocks == SIGN)], owners[theirs] = AIR, NOBODY
            grid.write(plot, blocks, owners)
    storage.announce(world, storage.save_blocks(world, grid), refresh=True)


def built_on_chunks(grid: Grid) -> list[int]:
    keys = list(Chunk.objects.exclude(owners=b"").values_list("key", flat=True))
    grid.fetch(keys)
    return keys


def old_chat(before: datetime) -> QuerySet[ChatLine]:
    return ChatLine.objects.filter(said_at__lt=before)


def old_changes(before: datetime) -> QuerySet[Change]:
    return Change.objects.filter(made_at__lt=before)


def prune_chat(before: datetime, batch: int = BATCH) -> int:
    """Delete one batch of old chat. Returns how many lines went; call again until it is 0."""
    ids = list(old_chat(before).values_list("id", flat=True)[:batch])
    return ChatLine.objects.filter(id__in=ids).delete()[0]


@transaction.atomic
def prune_changes(before: datetime, batch: int = BATCH) -> int:
    """Delete one batch from the start of the log. Returns how many; call again until it is 0.

    Standing blocks and their owners live in the chunks. The time-lapse works backward from those,
    so it simply starts later.
    """
    oldest = Change.objects.order_by("seq").values_list("seq", "made_at")[:batch]
    old = [seq for seq, made_at in oldest if made_at < before]
    if not old:
        return 0
    Island.objects.filter(pruned_through__lt=old[-1]).update(pruned_through=old[-1])
    return Change.objects.filter(seq__lte=old[-1]).delete()[0]
