from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie

from arcade.accounts.guests import viewer_of
from duels.actions import starting
from duels.game.match import Status
from duels.models import Duel
from duels.snapshots import snapshot


@ensure_csrf_cookie
def duel_page(request: HttpRequest, duel_id: UUID) -> HttpResponse:
    duel, viewer = Duel.objects.with_players().find(duel_id), viewer_of(request)
    invite = request.GET.get("invite", "")
    if duel.seat_of(viewer) is None and starting.is_invited(duel, viewer, invite):
        # Opening the link takes nothing: link previews open it too.
        if duel.status == Status.WAITING or (duel.invited_id and duel.match.has_two_players):
            return render(request, "duels/challenge.html", {"duel": duel, "invite": invite})
        if not duel.is_public:
            starting.check_seat_is_free(duel)
    return render(request, "duels/duel.html", {"duel": duel, "snapshot": snapshot(duel, viewer)})
