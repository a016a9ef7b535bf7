"""Builds as they are shown off: finding one, its link, and who is credited for it."""

import re
from collections.abc import Container
from functools import lru_cache

from django.conf import settings
from django.urls import reverse

from arcade.accounts.models import Player
from arcade.base.types import Json
from blocks import storage
from blocks.models import Builder, withheld_from
from blocks.moderation import built_on_chunks
from blocks.world import footprints
from blocks.world.builds import Build, Builds
from blocks.world.limits import WIDTH


def builds(viewer: Player | None = None) -> Builds:
    """A hidden or banned builder's blocks stand, but are part of no build that is on show."""
    world = storage.island()
    unlisted = Builder.objects.filter(withheld_from(viewer, "player")).values_list("id", flat=True)
    return _builds((world.made_at, world.seq), frozenset(unlisted))


@lru_cache(maxsize=1)
def _builds(version: object, unlisted: Container[int]) -> Builds:
    grid = storage.open_grid()
    standing = footprints.by_chunk(grid, built_on_chunks(grid))
    return Builds((plot, owner, part) for plot, owner, part in standing if owner not in unlisted)


def builder_called(text: str, viewer: Player | None = None) -> Builder | None:
    """By id, or else by name."""
    listed, text = Builder.objects.listed(viewer), text.strip().removeprefix("@")
    if not re.fullmatch(r"[\w-]{1,150}", text, re.ASCII):
        return None
    by_id = listed.filter(pk=int(text)).first() if text.isdigit() and len(text) < 19 else None
    return by_id or listed.filter(player__username__iexact=text).first()


def landmark_in(text: str) -> tuple[int, int] | None:
    match = re.fullmatch(r"\s*([0-9]{1,3})[\s,]+([0-9]{1,3})\s*", text)
    x, z = map(int, match.groups()) if match else (WIDTH, WIDTH)
    return (x, z) if max(x, z) < WIDTH else None


def _query_for(build: Build) -> str:
    return "?build={},{}".format(*build.landmark)


def link_to(build: Build) -> str:
    return settings.ARCADE_ORIGIN + reverse("blocks:island") + _query_for(build)


def describe(build: Build) -> Json:
    """For the page. Whoever has the most blocks in it comes first."""
    builders = Builder.objects.listed().in_bulk(build.blocks)
    credited = [(builders[who], n) for who, n in build.blocks.most_common() if who in builders]
    return {
        "at": build.box.centre,
        "size": max(build.box.shape),
        "landmark": build.landmark,
        "url": link_to(build),
        "picture": f"{reverse('blocks:picture')}{_query_for(build)}&card=true",
        "builders": [
            {"name": who.player.name, "url": who.player.get_absolute_url(), "blocks": blocks}
            for who, blocks in credited
        ],
    }
