"""What the 3D page reads. Spectators share the costly parts, which each process keeps briefly."""

import gzip
import struct
import time
from functools import lru_cache
from typing import Any

import numpy as np
from django.db.models import Exists, OuterRef

from arcade.accounts.visibility import withheld
from blocks import news, showcase, storage
from blocks.models import Builder, Change, ChatLine, Island, Sign, StatusUpdate
from blocks.world import builds
from blocks.world.geometry import WORLD, Point
from blocks.world.grid import CHANGE, NOBODY
from blocks.world.tables import BLOCKS

SNAPSHOT_EVERY = 32  # Changes. A page fetches those made since its snapshot.
PAGE_CHANGES = 5000
PAGE_CELLS = 100_000
SHOWN_ONLINE = 200
SHOWN_SIGNS = 5000
SHOWN_CHAT = 50
SHOWN_REVIEWS = 10
SHOWN_TOP = 10


def _tick(seconds: int) -> int:
    return int(time.monotonic() // seconds)


def _version(world: Island, every: int = 1) -> str:
    counts = f"{world.pruned_through}-{world.revised_at_seq}-{world.seq // every}"
    return f"{world.made_at.timestamp():.3f}-{counts}"


def snapshot_version(world: Island) -> str:
    return _version(world, SNAPSHOT_EVERY)


@lru_cache(maxsize=1)
def snapshot(version: str) -> bytes:
    """Gzip of a sequence number and every block, column by column.

    The number is read first, so the blocks may be newer. Replaying changes from it is still right.
    """
    seq = storage.island().seq
    columns = storage.open_grid().blocks(WORLD).transpose(0, 2, 1)
    return gzip.compress(struct.pack("<Q", seq) + columns.tobytes(), 6, mtime=0)


def latest_seq() -> int:
    return Island.objects.values_list("seq", flat=True).first() or 0


def scene(world: Island) -> dict[str, Any]:
    """Everything but blocks and signs, at least as new as `seq`."""
    return {
        "seq": world.seq,
        "oldest": world.pruned_through,
        "revised": world.revised_at_seq,
        "snapshot": snapshot_version(world),
        **_scene(_version(world), _tick(10)),
    }


@lru_cache(maxsize=1)
def _scene(version: str, tick: int) -> dict[str, Any]:
    online = Builder.objects.online().order_by("-last_seen")[:SHOWN_ONLINE]
    chat = ChatLine.objects.listed().order_by("-id")[:SHOWN_CHAT]
    # Release 0.1.0 kept every review, and those stay until their author writes another.
    newer = StatusUpdate.objects.filter(builder=OuterRef("builder"), id__gt=OuterRef("id"))
    reviews = StatusUpdate.objects.listed().exclude(Exists(newer)).order_by("-id")[:SHOWN_REVIEWS]
    by_builders = Change.objects.filter(builder__isnull=False)
    latest = by_builders.exclude(withheld("builder__player")).order_by("-seq")[:40]
    top = [*Builder.objects.ranked()[:SHOWN_TOP], *Builder.objects.scripted()]
    return {
        "online": [news.builder(builder) for builder in online],
        "top": [news.builder(builder) for builder in top],
        "chat": [news.chat_line(line) for line in chat][::-1],
        "reviews": [news.review(review) for review in reviews],
        "action": builds.busiest_place([change.cells for change in latest]),
    }


def signs() -> list[dict[str, Any]]:
    standing = Sign.objects.listed().order_by("-written_at")
    return [news.sign(sign) for sign in standing[:SHOWN_SIGNS]]


def changes(after: int, until: int) -> dict[str, Any]:
    """One page of the log. `through` is where the next page starts.

    A page needs every change to know the world as it stands. Its time-lapse skips the `withheld`.
    """
    unlisted = set(Builder.objects.filter(withheld("player")).values_list("id", flat=True))
    log = Change.objects.filter(seq__gt=after, seq__lte=until).order_by("seq")
    rows = log.values_list("seq", "builder", "made_at", "packed_cells")[:PAGE_CHANGES]
    page, cell_count, through = [], 0, until
    for seq, by, made_at, packed in rows.iterator(100):
        cells = np.frombuffer(packed, CHANGE)
        change = {"time": int(made_at.timestamp()), "cells": news.cells_text(cells)}
        page.append(change | {"withheld": True} if by in unlisted else change)
        cell_count += len(cells)
        if cell_count >= PAGE_CELLS or len(page) == PAGE_CHANGES:
            through = seq
            break
    # Read last, so that a page with holes from pruning is always seen to be one.
    return {"changes": page, "through": through, "oldest": storage.island().pruned_through}


def block_at(point: Point) -> dict[str, Any]:
    grid = storage.open_grid()
    owner = Builder.objects.listed().filter(pk=grid.owner_at(point)).first()
    sign = Sign.objects.listed().filter(index=point.index).first()
    return {
        "block": BLOCKS[grid.block_at(point)].name,
        "natural": grid.owner_at(point) == NOBODY,
        "owner": owner and {"name": owner.player.name, "url": owner.player.get_absolute_url()},
        "text": sign and sign.text,
        "in_build": bool(owner and showcase.builds().near(point.x, point.z)),
    }
