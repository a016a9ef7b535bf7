from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from arcade.accounts.callers import caller_of
from arcade.base import passes
from arcade.base.errors import Refusal
from arcade.base.limits import client_address
from arcade.base.types import Json
from duels.analysis import closing, codes
from duels.game.rules import verse
from duels.review import picture
from duels.review.views import PICTURES


@require_safe
def board_page(request: HttpRequest) -> HttpResponse:
    try:
        closing.check(caller_of(request))
    except closing.Closed as closed:
        # The Activity shows only the words of a refusal, and this one has a way back.
        status = 200 if passes.offered(request.headers) else closed.status
        return render(request, "analysis/closed.html", {"closed": closed}, status=status)
    return render(request, "analysis/page.html", _opening(request.GET.get("board", "")))


def _opening(text: str) -> Json:
    """A bad code still gets the page, where it can be mended."""
    try:
        return {"code": verse.write_code(codes.cells_of(text))} if text else {}
    except Refusal as refusal:
        return {"text": text, "problem": refusal.message}


@require_safe
def board_picture(request: HttpRequest) -> HttpResponse:
    """What a link unfurls with. It asks the question, and keeps the engine's answer back."""
    PICTURES.spend(client_address(request))
    cells = codes.cells_of(request.GET.get("board", ""))
    drawn = picture.draw_position(cells, _("What would you play?"))
    return HttpResponse(drawn, content_type="image/png")
