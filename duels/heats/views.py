from uuid import UUID

import segno
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.csrf import ensure_csrf_cookie

from arcade.accounts.callers import caller_of
from duels.game.rules.formats import PEAKS
from duels.heats import nights
from duels.heats.api import seen_by
from duels.heats.models import Night
from duels.models import Duel

NIGHTS_LISTED = 20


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
        "peaks": PEAKS.values(),
        "is_screen": is_screen,
        "qr_code": is_screen
        and segno.make(link).svg_data_uri(light="#fff", border=2, omitsize=True),
    }
    return render(request, "heats/night.html", context)
