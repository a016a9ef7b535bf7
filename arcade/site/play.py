"""Every opponent, peak and level, one tap from the home page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie

from arcade.accounts.callers import caller_of
from arcade.discord import launches
from duels.actions import eligibility
from duels.game.record.manifest import LEVELS, Opponent, levels_of
from duels.game.rules.formats import HIGHEST, PEAKS, SUMMIT
from leaderboards.models import Rating

USUAL_GOAL = 2048


@ensure_csrf_cookie
def play_page(request: HttpRequest) -> HttpResponse:
    viewer = caller_of(request)
    grant = viewer and launches.current_grant(viewer)
    opponents = [
        {
            "kind": opponent.value,
            "levels": LEVELS[opponent],
            "summit_levels": levels_of(opponent, SUMMIT),
            "usual_goal": None if opponent == Opponent.JEV else USUAL_GOAL,
            "closed": eligibility.why_jev_is_closed(viewer) if opponent == Opponent.JEV else None,
            "counts": eligibility.explain_ladder(viewer, opponent),
        }
        for opponent in (Opponent.ENGINE, Opponent.JEV, Opponent.FRIEND)
    ]
    context = {
        "opponents": opponents,
        "grant": grant,
        "granted": grant and eligibility.where_jev_counts(grant.channel),
        "peaks": PEAKS.values(),
        "rated_peak": PEAKS[HIGHEST],
        "own_rating": viewer and Rating.objects.of(viewer),
    }
    return render(request, "site/play.html", context)
