from datetime import date, timedelta
from uuid import UUID

import segno
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.csrf import ensure_csrf_cookie

from arcade.accounts.callers import caller_of
from arcade.base.errors import NotFound
from arcade.discord.models import Server
from duels import seeds
from duels.actions.daily import for_day, number_of, was_played_before_erasure
from duels.models import Duel, today
from leaderboards import reading
from leaderboards.choices import Choice, read_choice
from leaderboards.heats import daily, nights
from leaderboards.heats.api import seen_by
from leaderboards.heats.models import Night

LATE_START = timedelta(minutes=10)
PAST_DAYS_LISTED = 7
NIGHTS_LISTED = 20


@ensure_csrf_cookie
def daily_page(request: HttpRequest, day: date | None = None) -> HttpResponse:
    viewer, day = caller_of(request), day or today()
    heat, is_today = for_day(day), day == today()
    attempt = viewer and Duel.objects.attempt_at(day, viewer)
    is_open = heat.is_over and heat.sealed_seed
    context = {
        "heat": heat,
        "is_today": is_today,
        "is_late": is_today and heat.ends_at - timezone.now() < LATE_START,
        "seed": seeds.unseal(heat.sealed_seed).hex() if is_open else None,
        "attempt": attempt,
        "has_played": attempt or (is_today and viewer and was_played_before_erasure(viewer)),
        "streak": daily.streak_of(viewer) if viewer else 0,
        "past_days": [today() - timedelta(days=back + 1) for back in range(PAST_DAYS_LISTED)],
    }
    if not heat.is_summit:
        start = read_choice(request, Choice).start
        board = reading.read_page(reading.daily_partition(day), viewer=viewer, start=start)
        return render(request, "heats/daily.html", context | {"board": board})

    servers = Server.objects.of(viewer).in_bulk() if viewer else {}
    if (server_id := request.GET.get("server") or None) and server_id not in servers:
        raise NotFound("That board is shown to the server's members.")
    finish = viewer and heat.finishes.filter(player=viewer).first()
    context |= {
        "number": number_of(day),
        "servers": servers.values(),
        "server_id": server_id,
        "is_struck": finish and finish.struck_because,
        "share_text": finish and daily.share_text(finish),
        "board": daily.read_board(heat, server_id, viewer, request.GET.get("page")),
    }
    return render(request, "heats/daily.html", context)


@ensure_csrf_cookie
def nights_page(request: HttpRequest) -> HttpResponse:
    context: dict[str, object] = {"heat_counts": range(1, nights.MOST_HEATS + 1)}
    if viewer := caller_of(request):
        played = viewer.nights.filter(removed=False, night__ended_at__isnull=False)
        context["upcoming"] = Night.objects.upcoming_for(viewer)[:NIGHTS_LISTED]
        context["played"] = played.select_related("night").order_by("-pk")[:NIGHTS_LISTED]
    return render(request, "heats/nights.html", context | {"usual_heats": nights.DEFAULT_HEATS})


def night_of_duel(request: HttpRequest, duel_id: UUID) -> HttpResponse:
    """Leads a player from their board back to the night."""
    duel = Duel.objects.find(duel_id)
    duel.own_seat(caller_of(request))
    return redirect(get_object_or_404(Night, heats__duels=duel))


@ensure_csrf_cookie
def night_page(request: HttpRequest, night_id: UUID, is_screen: bool = False) -> HttpResponse:
    link = f"{settings.ARCADE_ORIGIN}/nights/{night_id}"
    context = {
        "scene": seen_by(caller_of(request), night_id, is_fresh=False),
        "link": link,
        "is_screen": is_screen,
        "qr_code": is_screen
        and segno.make(link).svg_data_uri(light="#fff", border=2, omitsize=True),
    }
    return render(request, "heats/night.html", context)
