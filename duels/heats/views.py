from urllib.parse import urlsplit
from uuid import UUID

import segno
from django.conf import settings
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie

from arcade.accounts.callers import caller_of
from arcade.base.english import english
from arcade.base.errors import NotFound
from arcade.base.limits import Limit, client_address
from duels.game.rules.formats import PEAKS
from duels.heats import planning
from duels.heats.api import seen_by
from duels.heats.models import Night
from duels.models import Duel, DuelKind

NIGHTS_LISTED = 20
WRONG_CODES = Limit(english("wrong codes for a night"), 30, 600)


@ensure_csrf_cookie
def nights_page(request: HttpRequest) -> HttpResponse:
    context: dict[str, object] = {
        "heat_counts": range(1, planning.MOST_HEATS + 1),
        "usual_heats": planning.DEFAULT_HEATS,
    }
    if viewer := caller_of(request):
        played = viewer.nights.filter(removed=False, night__ended_at__isnull=False)
        context["upcoming"] = Night.objects.upcoming_for(viewer)[:NIGHTS_LISTED]
        context["played"] = played.select_related("night").order_by("-pk")[:NIGHTS_LISTED]
    return render(request, "heats/nights.html", context)


def night_of_duel(request: HttpRequest, duel_id: UUID) -> HttpResponse:
    """Leads a player from their board back to the night."""
    duel, viewer = Duel.objects.find(duel_id), caller_of(request)
    duel.own_seat(viewer)
    if duel.heat_id or duel.kind != DuelKind.NIGHT:
        return redirect(get_object_or_404(Night, heats__duels=duel))
    # Its heat was called off before anyone moved.
    begun = Night.objects.filter(members__player=viewer, members__joined_at__lte=duel.started_at)
    return redirect(
        begun.order_by(F("ended_at").desc(nulls_first=True), "starts_at").first() or "/"
    )


def short_address(request: HttpRequest, code: str) -> HttpResponse:
    WRONG_CODES.check(client_address(request))
    if night := Night.objects.by_code(code):
        return redirect(night)
    WRONG_CODES.spend(client_address(request))
    raise NotFound(_("No game night has that code, or it is long over. Check it on the screen."))


@ensure_csrf_cookie
def night_page(request: HttpRequest, night_id: UUID, is_screen: bool = False) -> HttpResponse:
    night, origin = Night.objects.find(night_id), urlsplit(settings.ARCADE_ORIGIN)
    link = settings.ARCADE_ORIGIN + night.get_absolute_url()
    context = {
        "scene": seen_by(caller_of(request), night_id, is_fresh=False),
        "why_inactive": night.server and not night.ended_at and night.server.why_inactive,
        "link": link,
        "host": origin.netloc,
        "short_path": night.short_path,
        "is_loopback": origin.hostname in [host.strip("[]") for host in settings.LOOPBACK_HOSTS],
        "peaks": PEAKS.values(),
        "is_screen": is_screen,
        "qr_code": is_screen
        and segno.make(link).svg_data_uri(light="#fff", border=2, omitsize=True),
    }
    return render(request, "heats/night.html", context)
