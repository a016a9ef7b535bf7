"""What staff, retention and erasure do to the world. All of it is safe while agents play."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import QuerySet

from blocks import storage
from blocks.models import (
    Builder,
    Change,
    ChatLine,
    Chunk,
    ErasedBuilder,
    Island,
    Sign,
    StatusUpdate,
)
from blocks.world.geometry import WORLD, Point
from blocks.world.grid import CHANGE, CHUNKS_ACROSS, NOBODY, SIDE, Changes, Grid, chunk_box
from blocks.world.limits import HEIGHT, WIDTH
from blocks.world.moving import settled
from blocks.world.tables import AIR, SIGN

BATCH = 500


@transaction.atomic
def remove_words(rows: QuerySet[ChatLine] | QuerySet[StatusUpdate]) -> None:
    """Delete chat lines or reviews, and have open pages drop them."""
    world = storage.lock()
    rows.delete()
    storage.announce_revision(world)


def remove_signs(signs: QuerySet[Sign]) -> None:
    def take_down(world: Island) -> storage.Edit:
        grid = storage.open_grid()
        for index in signs.values_list("index", flat=True):
            grid.put(Point.from_index(index), AIR)
        return storage.Edit(grid)

    storage.change(take_down, storage.save_and_announce)


@transaction.atomic
def follow_visibility(player_id: int) -> None:
    """Have open pages drop, or bring back, a builder who was just banned, hidden or restored."""
    if Builder.objects.filter(player=player_id).exists():
        storage.announce_revision(storage.lock())


class RolledBack(NamedTuple):
    restored: int
    skipped: int  # Cells that someone else has changed since.


class _Rollback(NamedTuple):
    edit: storage.Edit
    cut: QuerySet[Change]
    rewritten: dict[int, bytes]  # Others' rows in the log, by `seq`. One with no cells left goes.
    moved: list[Builder]
    skipped: int


def roll_back(builder: Builder | ErasedBuilder, since: datetime) -> RolledBack:
    """Make the world and its log as if a builder had changed nothing since a time.

    A cell that anyone else has changed since is left alone. Inventories are not touched, and a
    sign that was taken down stays down, because its words are gone.
    """
    return storage.change(partial(_plan_rollback, builder, since), _save_rollback)


def _plan_rollback(
    builder: Builder | ErasedBuilder, since: datetime, world: Island
) -> _Rollback | None:
    first = builder.changes.filter(made_at__gte=since).order_by("seq").first()
    if not first:
        return None
    grid = storage.open_grid()
    undone, rewritten, skipped = _cut_from_log(builder, first.seq)

    living = list(Builder.objects.values_list("id", flat=True))
    is_sign = undone["old"] == SIGN
    is_owned = np.isin(undone["old_owner"], living) & ~is_sign
    x, z, y = np.unravel_index(undone["index"], (WIDTH, WIDTH, HEIGHT))
    blocks, owners = grid.blocks(WORLD), grid.owners(WORLD)
    blocks[x, y, z] = np.where(is_sign, AIR, undone["old"])
    owners[x, y, z] = np.where(is_owned, undone["old_owner"], NOBODY)
    for key in np.unique(x // SIDE * CHUNKS_ACROSS + z // SIDE).tolist():
        plot = chunk_box(key)
        grid.write(plot, blocks[plot.within(WORLD)], owners[plot.within(WORLD)])
    cut = builder.changes.filter(seq__gte=first.seq)
    return _Rollback(storage.Edit(grid), cut, rewritten, list(_unsettled(grid)), skipped)


def _save_rollback(world: Island, plan: _Rollback | None) -> RolledBack:
    if not plan:
        return RolledBack(0, 0)
    plan.cut.delete()
    # Pruning takes no sequence number, so it may have deleted some of these rows meanwhile.
    rows = {seq: cells for seq, cells in plan.rewritten.items() if seq > world.pruned_through}
    Change.objects.bulk_create(
        [Change(seq=seq, packed_cells=cells) for seq, cells in rows.items() if cells],
        update_conflicts=True,
        unique_fields=["seq"],
        update_fields=["packed_cells"],
    )
    emptied = [seq for seq, cells in rows.items() if not cells]
    for start in range(0, len(emptied), BATCH):
        Change.objects.filter(seq__in=emptied[start : start + BATCH]).delete()
    changes = storage.save_unlogged(plan.edit)
    Builder.objects.bulk_update(plan.moved, ["x", "y", "z"])
    storage.announce_revision(world)
    return RolledBack(len(changes), plan.skipped)


def _cut_from_log(
    builder: Builder | ErasedBuilder, first_seq: int
) -> tuple[Changes, dict[int, bytes], int]:
    """What to undo, others' rows to rewrite, and how many cells others have taken over.

    Whoever changed such a cell next is logged as having found it as this builder did. So the
    time-lapse has no trace of them, and several rollbacks end the same in any order.
    """
    found, rewritten = np.zeros(WORLD.volume, CHANGE), {}
    is_theirs, is_skipped = np.zeros(WORLD.volume, bool), np.zeros(WORLD.volume, bool)
    for change in _log_from(first_seq):
        cells = change.cells.copy()
        index = cells["index"]
        after_theirs = is_theirs[index]
        if change.is_by(builder):
            found[index[~after_theirs]] = cells[~after_theirs]
            is_theirs[index], is_skipped[index] = True, False
        elif after_theirs.any():
            taken = index[after_theirs]
            for field in ("old", "old_owner"):
                cells[field][after_theirs] = found[field][taken]
            differs = (cells["old"] != cells["new"]) | (cells["old_owner"] != cells["new_owner"])
            is_theirs[taken], is_skipped[taken] = False, differs[after_theirs]
            rewritten[change.seq] = cells[differs].tobytes()
    return found[is_theirs], rewritten, int(is_skipped.sum())


def _log_from(seq: int) -> Iterator[Change]:
    """In batches, not through a cursor, which would keep one read open all the while."""
    while batch := list(Change.objects.filter(seq__gte=seq).order_by("seq")[:BATCH]):
        yield from batch
        seq = batch[-1].seq + 1


def _unsettled(grid: Grid) -> Iterator[Builder]:
    """Those who are built over or have lost their ground, at their new places."""
    for builder in Builder.objects.online():
        if (feet := settled(grid, builder.at)) != builder.at:
            builder.x, builder.y, builder.z = feet
            yield builder


def release_blocks(instance: Builder, **signal: Any) -> None:
    """Before a builder is deleted: their signs come down, and their blocks become nobody's.

    That is logged as their own last change, or a rollback would take it for somebody else's.
    """
    world, grid = storage.lock(), storage.open_grid()
    for key in built_on_chunks(grid):
        plot = chunk_box(key)
        blocks, owners = grid.blocks(plot), grid.owners(plot)
        if (theirs := owners == instance.pk).any():
            blocks[theirs & (blocks == SIGN)], owners[theirs] = AIR, NOBODY
            grid.write(plot, blocks, owners)
    storage.save_blocks(world, storage.Edit(grid), by=instance)
    if instance.changes.exists():
        erased = ErasedBuilder.objects.create(score=instance.score)
        # Clear `builder` now, or Django would write every row again as it deletes the builder.
        instance.changes.update(builder=None, erased_builder=erased)
    storage.announce_revision(world)


def built_on_chunks(grid: Grid) -> list[int]:
    keys = list(Chunk.objects.exclude(owners=b"").values_list("key", flat=True))
    grid.fetch(keys)
    return keys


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
    pruned, _ = Change.objects.filter(seq__lte=old[-1]).delete()
    ErasedBuilder.objects.filter(changes=None).delete()
    return pruned
