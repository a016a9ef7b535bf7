from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie

from arcade.accounts.callers import caller_of
from arcade.discord import has_sign_in
from arcade.discord.views import redirect_from_alias
from arcade.site import watch
from arcade.site.activity import activity_page
from arcade.site.today import today_for
from duels.actions import eligibility
from duels.game.minds import engine
from duels.game.record.manifest import LEVELS, Opponent, levels_of
from duels.game.rules.formats import SUMMIT
from leaderboards.scores import reading

# Drawn, with a caption that says so, until the site has a public duel to show.
EXAMPLE_BOARDS = (
    (2, 0, 0, 0, 8, 4, 2, 0, 16, 32, 64, 4, 2048, 512, 256, 128),
    (2, 4, 16, 1024, 0, 8, 64, 512, 0, 2, 32, 256, 0, 0, 4, 128),
)


@ensure_csrf_cookie
def home(request: HttpRequest) -> HttpResponseBase:
    if settings.DISCORD_ACTIVITY and "frame_id" in request.GET:  # Discord asks for the root.
        return activity_page(request)
    if parts := request.headers.get("X-Live-Parts"):  # Every open page asks, after each result.
        viewer = caller_of(request) if parts == "own" else None
        return render(request, "site/home_refresh.html", today_for(viewer) if viewer else _lists())
    # Now, before a guest has duels under a name whose cookies would not survive signing in.
    is_visit = request.headers.get("Sec-Fetch-Mode") == "navigate"
    if is_visit and has_sign_in() and (to_origin := redirect_from_alias(request)):
        return to_origin
    viewer = caller_of(request)
    jev_is_closed = eligibility.why_jev_is_closed(viewer)
    featured = watch.live_duels(1) or watch.recent_duels(1)
    context = {
        "opponents": [
            {
                "kind": opponent.value,
                "levels": LEVELS[opponent],
                "summit_levels": _summit_levels(opponent),
                "closed": jev_is_closed if opponent == Opponent.JEV else None,
                "counts": eligibility.explain_ladder(viewer, opponent),
            }
            for opponent in (Opponent.JEV, Opponent.ENGINE, Opponent.FRIEND)
        ],
        "first_opponent": Opponent.ENGINE if jev_is_closed else Opponent.JEV,
        "featured": featured[0] if featured else None,
        "example_boards": EXAMPLE_BOARDS,
    }
    if viewer:
        context |= today_for(viewer)
    return render(request, "site/home.html", context | _lists())


def _summit_levels(opponent: Opponent) -> dict[str, int | None]:
    """Each with its rating, if it has one."""
    if opponent == Opponent.ENGINE:
        return {name: level.rating for name, level in engine.LADDERS[SUMMIT].items()}
    return dict.fromkeys(levels_of(opponent, SUMMIT))


def _lists() -> dict[str, Any]:
    """The template keeps what it drew for each revision, and only otherwise calls `read_lists`."""
    return {"revision": reading.revision(), "read_lists": _read_lists}


def _read_lists() -> dict[str, Any]:
    partition = reading.liveliest(reading.main_ladder())
    board = reading.read_page(partition, size=5)
    return {"partition": partition, "top": board.rows, "recent": reading.recent_results(5)}
