"""The 3D page and what it reads, and the rules."""

import gzip

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.views.decorators.cache import cache_control
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import conditional_page, etag, require_safe
from django.views.decorators.vary import vary_on_headers
from pydantic import ValidationError

from arcade.accounts.agents.fields import STARS
from arcade.base.english import english
from arcade.base.errors import InvalidChoice, NotFound, Refusal
from arcade.base.limits import Limit, client_address
from arcade.base.types import Json
from blocks import pictures, rules, showcase, spectating, storage
from blocks.models import Builder
from blocks.names import LABELS
from blocks.world import limits
from blocks.world.geometry import WORLD, Point
from blocks.world.tables import BLOCKS, ID

HEAVY_READS = Limit(english("requests for the island's history, signs and builds"), 600, 60)
PALETTE_FIELDS = ("name", "colour", "texture", "solid", "clear", "glows")
# The page's scripts read these, so that no number is written twice.
SIZES = {
    "width": limits.WIDTH,
    "height": limits.HEIGHT,
    "seaLevel": limits.SEA_LEVEL,
    "air": ID["air"],
    "water": ID["water"],
    "online": spectating.SHOWN_ONLINE,
    "chat": spectating.SHOWN_CHAT,
    "reviews": spectating.SHOWN_REVIEWS,
    "top": spectating.SHOWN_TOP,
    "stars": STARS[-1],
}


@require_safe
def island(request: HttpRequest) -> HttpResponse:
    palette = [
        {name: getattr(block, name) for name in PALETTE_FIELDS} | {"label": LABELS[block.name]}
        for block in BLOCKS
    ]
    context = {"palette": palette, "sizes": SIZES, "linked": None, **_linked(request)}
    return render(request, "blocks/world.html", context)


def _linked(request: HttpRequest) -> Json:
    """The build that the address names, if it does. One that has gone leaves only its place."""
    landmark, named = showcase.landmark_in(request.GET.get("build", "")), request.GET.get("builder")
    if not (landmark or named):
        return {}
    HEAVY_READS.spend(client_address(request))
    if landmark:
        build = showcase.builds().near(*landmark)
    else:
        builder = showcase.builder_called(named or "")
        build = showcase.builds().largest_of(builder.pk) if builder else None
        if builder and not build:
            return {}
    shown = showcase.describe(build) if build else None
    names = [builder["name"] for builder in shown["builders"]] if shown else []
    return {"build": shown, "names": names, "linked": {"build": shown, "column": landmark}}


@require_safe
@cache_control(no_cache=True)
@conditional_page
def picture(request: HttpRequest) -> HttpResponse:
    try:
        wanted = pictures.Wanted.model_validate(request.GET.dict())
    except ValidationError:
        raise InvalidChoice(
            "Give `box` as six whole numbers, like 120,28,120,135,40,135, a `builder` by name "
            "or id, or a `build` as x,z."
        ) from None
    return HttpResponse(pictures.png(wanted, client_address(request)), "image/png")


def _snapshot_version(request: HttpRequest) -> str:
    return spectating.snapshot_version(storage.island())


@require_safe
@cache_control(public=True, max_age=300)  # Pages put the version in the address.
@vary_on_headers("Accept-Encoding")
@etag(lambda request: f'W/"{_snapshot_version(request)}"')
def snapshot(request: HttpRequest) -> HttpResponse:
    packed, kind = spectating.snapshot(_snapshot_version(request)), "application/octet-stream"
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        HEAVY_READS.spend(client_address(request))
        return HttpResponse(gzip.decompress(packed), kind)
    return HttpResponse(packed, kind, headers={"Content-Encoding": "gzip"})


@require_safe
@gzip_page
def scene(request: HttpRequest) -> HttpResponse:
    return JsonResponse(spectating.scene(storage.island()))


@require_safe
@gzip_page
def signs(request: HttpRequest) -> HttpResponse:
    HEAVY_READS.spend(client_address(request))
    return JsonResponse({"signs": spectating.signs()})


class LogRange(forms.Form):
    after = forms.IntegerField(min_value=0, max_value=2**62)
    until = forms.IntegerField(min_value=0, max_value=2**62)


@require_safe
@gzip_page
def changes(request: HttpRequest) -> HttpResponse:
    wanted = LogRange(request.GET)
    if not wanted.is_valid():
        raise Refusal("Give `after` and `until`, both sequence numbers.")
    HEAVY_READS.spend(client_address(request))
    return JsonResponse(spectating.changes(**wanted.cleaned_data))


@require_safe
def block(request: HttpRequest, x: int, y: int, z: int) -> HttpResponse:
    if not WORLD.holds(point := Point(x, y, z)):
        raise NotFound(f"{point} is outside the world.")
    HEAVY_READS.spend(client_address(request))
    storage.island()
    return JsonResponse(spectating.block_at(point))


@require_safe
def largest_build(request: HttpRequest, builder_id: int) -> HttpResponse:
    HEAVY_READS.spend(client_address(request))
    builder = get_object_or_404(Builder, pk=builder_id, player__is_active=True)
    if largest := showcase.builds(builder.player).largest_of(builder.pk):
        return JsonResponse(showcase.describe(largest))
    return JsonResponse({"at": builder.at, "size": 8})


@require_safe
def build(request: HttpRequest, x: int, z: int) -> HttpResponse:
    HEAVY_READS.spend(client_address(request))
    found = showcase.builds().near(x, z) if WORLD.holds(Point(x, 0, z)) else None
    return JsonResponse({"build": found and showcase.describe(found)})


def _rules_context() -> dict[str, object]:
    return {"description": rules.DESCRIPTION, "sections": rules.sections()}


@require_safe
def rules_page(request: HttpRequest) -> HttpResponse:
    return render(request, "blocks/rules.html", _rules_context())


@require_safe
def rules_markdown(request: HttpRequest) -> HttpResponse:
    return render(request, "blocks/rules.md", _rules_context(), "text/markdown; charset=utf-8")


@require_safe
def rules_json(request: HttpRequest) -> HttpResponse:
    return JsonResponse(
        {
            "game": "blocks-world",
            "name": "Blocks World",
            "description": rules.DESCRIPTION,
            "kind": "persistent",
            "rules_html": render_to_string("blocks/rules_sections.html", _rules_context()),
            "options": [],
            **rules.tables(),
        }
    )
