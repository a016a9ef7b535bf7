from datetime import date, timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.csrf import ensure_csrf_cookie

from arcade.accounts.callers import caller_of
from arcade.discord.models import Server
from duels.heats import daily_board
from duels.heats.daily import for_day, number_of, was_played_before_erasure
from duels.models import Duel, today
from duels.viewing.secrecy import sight_of
from duels.viewing.verdicts import verdict_of
from leaderboards.views import community

LATE_START = timedelta(minutes=10)
PAST_DAYS_LISTED = 7


class DayConverter:
    regex = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
    to_python = staticmethod(date.fromisoformat)
    to_url = staticmethod(str)


@ensure_csrf_cookie
def daily_page(request: HttpRequest, day: date | None = None) -> HttpResponse:
    viewer, day = caller_of(request), day or today()
    heat, is_today = for_day(day), day == today()
    asked = request.GET.get("server")
    server_id = Server.objects.open_to(viewer, asked).id if asked else None
    attempt = viewer and Duel.objects.attempt_at(day, viewer)
    finish = viewer and heat.finishes.filter(player=viewer).first()
    page, board = daily_board.read_board(heat, server_id, viewer, request.GET.get("page"))
    context = {
        **community(viewer, f"server/{server_id}" if server_id else "world"),
        "tab": "daily",
        "heat": heat,
        "is_today": is_today,
        "is_late": is_today and heat.ends_at - timezone.now() < LATE_START,
        "attempt": attempt,
        "verdict": verdict_of(sight_of(attempt, viewer)) if attempt else None,
        "has_played": attempt or (is_today and viewer and was_played_before_erasure(viewer)),
        "streak": daily_board.streak_of(viewer) if viewer else 0,
        "past_days": [today() - timedelta(days=back + 1) for back in range(PAST_DAYS_LISTED)],
        "number": heat.goal and number_of(day),
        "servers": Server.objects.of(viewer) if viewer and heat.goal else [],
        "joined_late": finish and server_id and not finish.awards.filter(server=server_id).exists(),
        "struck_in": finish and [each.server for each in finish.rulings.filter(stands=False)],
        "share_text": finish and daily_board.share_text(finish),
        "page": page,
        "board": board,
        "playing": daily_board.still_playing(heat, server_id),
    }
    return render(request, "heats/daily.html", context)
