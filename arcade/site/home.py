from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.csrf import ensure_csrf_cookie

from arcade.accounts.callers import caller_of
from arcade.accounts.models import Player
from arcade.discord import has_sign_in
from arcade.discord.views import redirect_from_alias
from arcade.site import watch
from arcade.site.activity import activity_page
from duels.actions import eligibility
from duels.game.minds import engine
from duels.game.record.manifest import LEVELS, Opponent, levels_of
from duels.game.rules.formats import SUMMIT
from duels.game.rules.match import Status
from duels.heats.daily import number_of, was_played_before_erasure
from duels.heats.daily_board import streak_of
from duels.heats.models import Night
from duels.models import Duel, end_of, today
from duels.viewing.presence import Presence
from duels.viewing.snapshots import snapshot
from leaderboards.models import RatedDuel, Rating
from leaderboards.scores import reading

MOST_LISTED = 10

# Drawn, with a caption that says so, until the site has a public duel to show.
EXAMPLE_BOARDS = (
    (2, 0, 0, 0, 8, 4, 2, 0, 16, 32, 64, 4, 2048, 512, 256, 128),
    (2, 4, 16, 1024, 0, 8, 64, 512, 0, 2, 32, 256, 0, 0, 4, 128),
)


@ensure_csrf_cookie
def home(request: HttpRequest) -> HttpResponseBase:
    if settings.DISCORD_ACTIVITY and "frame_id" in request.GET:  # Discord asks for the root.
        return activity_page(request)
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
    ).order_by("-started_at")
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
        "unfinished": [
            (snapshot(duel, viewer, Presence()), duel.deadlines[duel.own_seat(viewer)])
            for duel in unfinished
        ],
        "challenges": challenges.with_players()[:MOST_LISTED] if viewer else [],
        "own_rating": viewer and Rating.objects.of(viewer),
        "new_results": _new_results(viewer).select_related("rival").order_by("-pk")[:MOST_LISTED],
        "featured": featured[0] if featured else None,
        "example_boards": EXAMPLE_BOARDS,
    }
    if viewer:
        context |= _today(viewer)
    return render(request, "site/home.html", context | _lists())


def _today(viewer: Player) -> dict[str, Any]:
    has_played = Duel.objects.attempt_at(today(), viewer) or was_played_before_erasure(viewer)
    return {
        "daily": {
            "number": number_of(today()),
            "streak": streak_of(viewer),
            "has_played": has_played,
            "finish": viewer.finishes.filter(heat__day=today()).first(),
        },
        "day_ends_at": end_of(today()),
        "now": timezone.now(),
        "night": Night.objects.upcoming_for(viewer).select_related("channel__server").first(),
    }


def _new_results(viewer: Player | None) -> QuerySet[RatedDuel]:
    return viewer.rated_duels.filter(seen=False) if viewer else RatedDuel.objects.none()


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
