"""Pictures of the island: what is wanted, and drawing each only once."""

import re
import secrets
from collections.abc import Callable
from hashlib import sha256
from typing import Annotated, Any
from urllib.parse import urlencode

import numpy as np
from django.conf import settings
from django.core.cache import cache
from django.core.cache.backends.locmem import LocMemCache
from django.urls import reverse
from ninja import Field, Schema
from pydantic import AliasChoices, BeforeValidator
from pydantic.json_schema import SkipJsonSchema

from arcade.accounts.models import Player
from arcade.base.errors import InvalidChoice, NotFound
from arcade.base.limits import Limit
from arcade.base.pools import READING
from blocks import showcase, storage
from blocks.models import Builder
from blocks.world import picture
from blocks.world.builds import subject_of
from blocks.world.camera import VIEWS
from blocks.world.geometry import WORLD, Blocks, Box, Point
from blocks.world.grid import CHANGE, NOBODY, Changes, chunk_keys, points_of

CHUNKS_READ = Limit("chunks of the island in pictures", 5000, 60)
DRAWINGS = Limit("new pictures of the island", 20, 60)
SITE_DRAWINGS = Limit("new pictures on the whole site", 60, 60)
MARGIN = 2
PREVIEW_MINUTES = 15

_drawn = LocMemCache("pictures", {"TIMEOUT": None, "OPTIONS": {"MAX_ENTRIES": 100}})


def _numbers(box: Any) -> Any:
    return re.findall(r"[^\s,()\[\]]+", box) if isinstance(box, str) else box


def _as_text(value: Any) -> Any:
    """Some clients send an id as a number, and 0 for a field that they leave empty."""
    return str(value or "") if isinstance(value, int) else value


Text = Annotated[str, BeforeValidator(_as_text)]


class Wanted(Schema):
    box: Annotated[list[int] | None, BeforeValidator(_numbers)] = Field(
        None, min_length=6, max_length=6, description="Two corners: x1, y1, z1, x2, y2, z2."
    )
    view: str = Field(
        "southeast",
        validation_alias=AliasChoices("view", "from"),
        description=f"Where you stand: {', '.join(VIEWS)}.",
    )
    preview: Text = Field("", description="From your latest dry run: show what it would build.")
    builder: Text = Field("", description="A username or id: show their largest build.")
    # For links: the build that one names, and a wide picture with scenery and no axes.
    build: SkipJsonSchema[str] = ""
    card: SkipJsonSchema[bool] = False


def address(**query: str) -> str:
    return f"{settings.ARCADE_ORIGIN}{reverse('blocks:picture')}?{urlencode(query, safe=',')}"


def address_of(changes: Changes) -> str:
    low, high = subject_of(changes).grown(MARGIN)
    return address(box=",".join(map(str, [*low, *high])))


def keep_preview(agent: Player, changes: Changes) -> str:
    """In place of the agent's last. Returns its name, which cannot be guessed."""
    name = f"{agent.pk}-{secrets.token_hex(6)}"
    cache.set(f"blocks-preview:{agent.pk}", (name, changes.tobytes()), 60 * PREVIEW_MINUTES)
    return name


def _preview(name: str) -> Changes:
    named = re.fullmatch(r"([0-9]{1,18})-[0-9a-f]+", name := name.strip().lower())
    kept = named and cache.get(f"blocks-preview:{named[1]}")
    if not (named and kept and kept[0] == name and _may_play(int(named[1]))):
        raise NotFound(
            f"There is no such preview. Only an agent's latest is kept, for {PREVIEW_MINUTES} "
            "minutes: send the dry run again, and use its `preview`."
        )
    return np.frombuffer(kept[1], CHANGE)


def _may_play(player_id: int) -> bool:
    return Player.objects.filter(pk=player_id, is_active=True).exists()


def png(wanted: Wanted, asker: object, agent: Player | None = None) -> bytes:
    """Of nothing in particular, it shows the `agent`'s largest build, or else the island."""
    if (view := re.sub("[-_ ]", "", wanted.view.lower())) not in VIEWS:
        raise InvalidChoice(f"A picture is from one of: {', '.join(VIEWS)}.")
    storage.island()
    unbuilt = _preview(wanted.preview) if wanted.preview else np.empty(0, CHANGE)
    if wanted.box:
        box = subject = _typed_box(wanted.box)
    else:
        subject = subject_of(unbuilt) if len(unbuilt) else _subject(wanted, asker, agent)
        box = subject.grown(MARGIN)
    box = picture.scenery_round(subject) if wanted.card else box

    CHUNKS_READ.spend(asker, len(chunk_keys(box)))
    grid = storage.open_grid()
    blocks = grid.blocks(box)
    if wanted.card:
        is_subject = box.mask_of(subject) & (grid.owners(box) != NOBODY) & (subject != WORLD)
        return _once(asker, f"card of {subject}", picture.draw_card, blocks, is_subject)

    cells = points_of(unbuilt) - np.array(box.low)
    inside = ((cells >= 0) & (cells < box.shape)).all(axis=1)
    blocks[tuple(cells[inside].T)] = unbuilt["new"][inside]
    caption = f"{box}, from {'above; north is up' if view == 'top' else f'the {view}'}"
    caption = f"Not built yet: {caption}" if len(unbuilt) else caption
    return _once(asker, caption, picture.draw, blocks, box, view, caption)


def _once(asker: object, name: str, draw: Callable[..., bytes], blocks: Blocks, *how: Any) -> bytes:
    key = sha256(name.encode() + blocks.tobytes()).hexdigest()  # So it is never out of date.
    if (drawn := _drawn.get(key)) is None:
        DRAWINGS.spend(asker)
        SITE_DRAWINGS.spend("site")
        _drawn.set(key, drawn := READING.run(draw, blocks, *how))
    return drawn


def _typed_box(numbers: list[int]) -> Box:
    box = Box.between(Point(*numbers[:3]), Point(*numbers[3:])).clipped(WORLD)
    if not box.volume:
        raise InvalidChoice(f"That box is outside the world, which is {WORLD}.")
    return box


def _subject(wanted: Wanted, asker: object, agent: Player | None) -> Box:
    if wanted.build:
        if not (landmark := showcase.landmark_in(wanted.build)):
            raise InvalidChoice("Give `build` as the x and z of one of its columns, like 120,135.")
        CHUNKS_READ.spend(asker, len(chunk_keys(WORLD)))
        if not (build := showcase.builds(agent).near(*landmark)):
            raise NotFound("No build is on show there.")
        return build.box

    builder = Builder.objects.filter(player=agent).first() if agent else None
    if wanted.builder and not (builder := showcase.builder_called(wanted.builder, agent)):
        raise NotFound("There is no such builder.")
    if not builder:
        return WORLD
    CHUNKS_READ.spend(asker, len(chunk_keys(WORLD)))
    build = showcase.builds(agent).largest_of(builder.pk)
    return build.box if build else Box.around(builder.at, 5)
