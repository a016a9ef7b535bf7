from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie

from arcade.accounts.callers import caller_of
from arcade.discord import has_sign_in
from arcade.discord.views import redirect_from_alias
from arcade.site import watch
from duels.actions import eligibility
from duels.game.record.manifest import LEVELS, Opponent
from duels.game.rules.match import Status
from duels.models import Duel, end_of, today
from duels.viewing.presence import Presence
from duels.viewing.snapshots import snapshot
from leaderboards import reading

# Drawn, with a caption that says so, until the site has a public duel to show.
EXAMPLE_BOARDS = (
    (2, 0, 0, 0, 8, 4, 2, 0, 16, 32, 64, 4, 2048, 512, 256, 128),
    (2, 4, 16, 1024, 0, 8, 64, 512, 0, 2, 32, 256, 0, 0, 4, 128),
)


@ensure_csrf_cookie
def home(request: HttpRequest) -> HttpResponse:
    if "X-Live-Parts" in request.headers:  # Every open page asks, after each result.
        return render(request, "site/home_refresh.html", _lists())
    # Now, before a guest has duels under a name whose cookies would not survive signing in.
    is_visit = request.headers.get("Sec-Fetch-Mode") == "navigate"
    if is_visit and has_sign_in() and (to_origin := redirect_from_alias(request)):
        return to_origin
    viewer = caller_of(request)
    jev_is_closed = eligibility.why_jev_is_closed(viewer)
    own_duels = Duel.objects.of(viewer) if viewer else Duel.objects.none()
    unfinished = own_duels.unfinished().with_players().order_by("-started_at")
    challenges = Duel.objects.filter(
        invited=viewer, status=Status.WAITING, seats__player__is_active=True
    )
    featured = watch.live_duels(1) or watch.recent_duels(1)
    context = {
        "opponents": [
            {
                "kind": opponent.value,
                "levels": LEVELS[opponent],
                "closed": jev_is_closed if opponent == Opponent.JEV else None,
                "counts": eligibility.explain_ladder(viewer, opponent),
            }
            for opponent in (Opponent.JEV, Opponent.ENGINE, Opponent.FRIEND)
        ],
        "first_opponent": Opponent.ENGINE if jev_is_closed else Opponent.JEV,
        "jev_is_closed": jev_is_closed,
        "unfinished": [
            (snapshot(duel, viewer, Presence()), duel.deadlines[duel.own_seat(viewer)])
            for duel in unfinished
        ],
        "challenges": challenges.with_players() if viewer else [],
        "featured": featured[0] if featured else None,
        "example_boards": EXAMPLE_BOARDS,
        "day_ends_at": end_of(today()),
    }
    return render(request, "site/home.html", context | _lists())


def _lists() -> dict[str, Any]:
    """The template keeps what it drew for each revision, and only otherwise calls `read_lists`."""
    return {"revision": reading.revision(), "read_lists": _read_lists}


def _read_lists() -> dict[str, Any]:
    partition = reading.liveliest(reading.main_ladder())
    board = reading.read_page(partition, size=5)
    return {"partition": partition, "top": board.rows, "recent": reading.recent_results(5)}
