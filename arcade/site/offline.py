"""The service worker, and the two pages that it keeps. They are drawn without a request, so that
nothing in them can be about whoever asked."""

import hashlib
import html
import json
import re
from functools import cache

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from arcade.base.types import Json
from arcade.site.context import for_every_page
from duels.casual.views import GAME

TEMPLATES = {"game": "casual/page.html", "notice": "casual/offline.html"}
NAMED_FILES = re.compile(r'(?:src|href)="(/(?:static/|catalogue\.js)[^"]*)"')


@require_safe
def kept_page(request: HttpRequest, name: str) -> HttpResponse:
    return HttpResponse(_drawn(name))


@require_safe
def worker(request: HttpRequest) -> HttpResponse:
    """Its text changes with any file that it keeps, which is how a browser learns of a release."""
    context = {"kept": json.dumps(_kept(get_language()))}
    return render(request, "casual/worker.js", context, "text/javascript; charset=utf-8")


def _drawn(name: str) -> str:
    context = for_every_page(HttpRequest()) | GAME | {"is_kept": True, "discord_sign_in": False}
    return render_to_string(TEMPLATES[name], context)


@cache
def _kept(language: str) -> Json:
    pages = {name: reverse(f"kept-{name}", query={"language": language}) for name in TEMPLATES}
    text = "".join(map(_drawn, pages))
    folder = static("arcade/site.css").removesuffix("/site.css")
    # Only the style sheet names the fonts. These are the plain Latin ones, of Inter and of VT323.
    fonts = (settings.ASSETS_DIR / folder.lstrip("/")).glob("*-latin-[w4]*.woff2")
    files = {*map(html.unescape, NAMED_FILES.findall(text)), *(f"{folder}/{f.name}" for f in fonts)}
    revision = hashlib.sha256(text.encode()).hexdigest()[:12]
    return {"pages": pages, "revision": revision, "files": sorted(files)}
