"""Pictures of the island: which box is wanted, and drawing each only once."""

import re
from hashlib import sha256
from typing import Annotated, Any
from urllib.parse import urlencode

from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from ninja import Field, Schema
from pydantic import AliasChoices, BeforeValidator

from arcade.base.errors import NotFound, Refusal
from arcade.base.limits import Limit
from arcade.base.pools import READING
from blocks import spectating, storage
from blocks.models import Builder
from blocks.world import picture
from blocks.world.geometry import WORLD, Box, Point
from blocks.world.grid import chunk_keys

CHUNKS_READ = Limit("chunks of the island in pictures", 5000, 60)
DRAWINGS = Limit("new pictures of the island", 20, 60)
SITE_DRAWINGS = Limit("new pictures on the whole site", 60, 60)
MARGIN = 3
ROUND_THE_SPAWN = 32

_drawn = LocMemCache("pictures", {"TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": 100}})


class BadPicture(Refusal):
    status = 422
    code = "invalid_request"


def _numbers(box: Any) -> Any:
    return re.findall(r"[^\s,()\[\]]+", box) if isinstance(box, str) else box


class Wanted(Schema):
    box: Annotated[list[int] | None, BeforeValidator(_numbers)] = Field(
        None, min_length=6, max_length=6, description="Two corners: x1, y1, z1, x2, y2, z2."
    )
    view: str = Field(
        "southeast",
        validation_alias=AliasChoices("view", "from"),
        description=f"Where you stand: {', '.join(picture.VIEWS)}.",
    )
    builder: int | None = Field(None, ge=0, lt=2**63, description="Or their largest build.")


def address_of(box: Box) -> str:
    query = urlencode({"box": ",".join(map(str, [*box.low, *box.high]))}, safe=",")
    return f"{settings.ARCADE_ORIGIN}/games/blocks-world/picture.png?{query}"


def png(wanted: Wanted, asker: object, own: Builder | None = None) -> bytes:
    """With no box or builder, it shows the asker's `own` largest build, or else the spawn."""
    if (view := re.sub("[-_ ]", "", wanted.view.lower())) not in picture.VIEWS:
        raise BadPicture(f"A picture is from one of: {', '.join(picture.VIEWS)}.")
    box = _box_of(wanted, asker, own)
    CHUNKS_READ.spend(asker, len(chunk_keys(box)))
    blocks = storage.open_grid().blocks(box)
    caption = f"{box}, from {'above; north is up' if view == 'top' else f'the {view}'}"
    key = sha256(caption.encode() + blocks.tobytes()).hexdigest()  # So it is never out of date.
    if (drawn := _drawn.get(key)) is None:
        DRAWINGS.spend(asker)
        SITE_DRAWINGS.spend("site")
        _drawn.set(key, drawn := READING.run(picture.draw, blocks, view, caption))
    return drawn


def _box_of(wanted: Wanted, asker: object, builder: Builder | None) -> Box:
    spawn = storage.island().spawn
    if wanted.box:
        box = Box.between(Point(*wanted.box[:3]), Point(*wanted.box[3:])).clipped(WORLD)
        if not box.volume:
            raise BadPicture(f"That box is outside the world, which is {WORLD}.")
        return box
    if wanted.builder is not None:
        builder = Builder.objects.listed().filter(pk=wanted.builder).first()
        if not builder:
            raise NotFound("There is no such builder.")
    if builder:
        CHUNKS_READ.spend(asker, len(chunk_keys(WORLD)))
        return (spectating.largest_build_of(builder) or Box.around(builder.at, 5)).grown(MARGIN)
    meadow = Box.columns(spawn.x, spawn.z, ROUND_THE_SPAWN)
    return Box(meadow.low._replace(y=spawn.y - 8), meadow.high)
