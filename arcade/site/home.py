from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie

from arcade.accounts.callers import caller_of
from arcade.accounts.models import SiteOptions
from arcade.discord import has_sign_in
from arcade.discord.settings_command import bot_invitation
from arcade.discord.views import redirect_from_alias
from arcade.site import watch
from arcade.site.today import today_for
from duels.casual.views import GAME
from leaderboards.scores import reading


@ensure_csrf_cookie
def home(request: HttpRequest) -> HttpResponseBase:
    if parts := request.headers.get("X-Live-Parts"):  # Every open page asks, after each result.
        viewer = caller_of(request) if parts == "own" else None
        return render(request, "site/home_refresh.html", today_for(viewer) if viewer else _lists())
    # Now, before a guest has duels under a name whose cookies would not survive signing in.
    is_visit = request.headers.get("Sec-Fetch-Mode") == "navigate"
    if is_visit and has_sign_in() and (to_origin := redirect_from_alias(request)):
        return to_origin
    viewer = caller_of(request)
    featured = watch.live_duels(1) or watch.recent_duels(1)
    is_open = settings.DISCORD_CLIENT_ID and SiteOptions.get_solo().open_to_servers
    context = {
        "featured": featured[0] if featured else None,
        "invitation": bot_invitation() if is_open else None,
    }
    return render(request, "site/home.html", context | GAME | today_for(viewer) | _lists())


def _lists() -> dict[str, Any]:
    """The template keeps what it drew for each revision, and only otherwise calls `read_lists`."""
    return {"revision": reading.revision(), "read_lists": _read_lists}


def _read_lists() -> dict[str, Any]:
    partition = reading.liveliest(reading.main_ladder())
    board = reading.read_page(partition, size=5)
    return {"partition": partition, "top": board.rows, "recent": reading.recent_results(5)}
