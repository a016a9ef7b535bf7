from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from arcade.accounts.callers import caller_of
from duels.casual import saving
from duels.game.rules.records import SIZES, USUAL
from duels.solo.models import Game

# For any page that includes `casual/game.html`.
GAME = {
    "sizes": SIZES,
    "game_limits": {"mostMoves": saving.MOST_MOVES, "worthKeeping": saving.WORTH_KEEPING},
}


@require_safe
@ensure_csrf_cookie
def game_page(request: HttpRequest) -> HttpResponse:
    caller_of(request)  # Inside Discord, this is what tells the page who is looking.
    return render(request, "casual/page.html", GAME)


@require_safe
def replay(request: HttpRequest, game_id: int) -> HttpResponse:
    game = get_object_or_404(Game.objects.casual_of(caller_of(request)), pk=game_id)
    return replay_page(request, game)


@require_safe
def review(request: HttpRequest) -> HttpResponse:
    """For the game's own page, which knows a game only by its key."""
    own = Game.objects.casual_of(caller_of(request))
    return replay_page(request, get_object_or_404(own, key=request.GET.get("game", "")))


def replay_page(request: HttpRequest, game: Game) -> HttpResponse:
    """Of a casual game or an import."""
    viewer = caller_of(request)
    is_own = viewer and viewer.pk == game.player_id
    record = {**game.size._asdict(), "start": game.start, "moves": game.record}
    context = {"game": game, "record": record, "is_own": is_own}
    if game.size == USUAL:
        api = f"/api/v1/records/{game.link or game.pk}"
        context["page"] = {"api": api, "names": [""], "seat": 0 if is_own else None}
    return render(request, "casual/replay.html", context)
