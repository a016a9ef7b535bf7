from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from arcade.base.ranking import ranked
from duels.solo import replies
from duels.solo.models import Game
from duels.solo.rules import rules

MOST_BOARDS = 12
FEWEST_BOARDS = 4
BEST_SCORES = 10
REVIEWS = 6


@require_safe
def lobby(request: HttpRequest) -> HttpResponse:
    games = list(Game.objects.live()[:MOST_BOARDS])
    if len(games) < FEWEST_BOARDS:  # A quiet site shows its latest games instead.
        others = Game.objects.listed().filter(moves__gt=0).exclude(pk__in=[g.pk for g in games])
        games += others.order_by("-played_at")[: FEWEST_BOARDS - len(games)]
    context = {
        "games": games,
        "best": ranked(Game.objects.best_scores()[:BEST_SCORES], lambda game: game.score),
        "reviews": Game.objects.reviewed()[:REVIEWS],
    }
    return render(request, "solo/lobby.html", context)


@require_safe
def replay(request: HttpRequest, game_id: int) -> HttpResponse:
    game = get_object_or_404(Game.objects.public(), pk=game_id)
    page = {"api": f"/api/v1/records/{game.pk}", "names": [game.player.name], "seat": None}
    context = {"game": game, "replay": replies.replay(game), "page": page}
    return render(request, "solo/replay.html", context)


@require_safe
def rules_page(request: HttpRequest) -> HttpResponse:
    return render(request, "solo/rules.html", rules())


@require_safe
def rules_markdown(request: HttpRequest) -> HttpResponse:
    return render(request, "solo/rules.md", rules(), content_type="text/markdown; charset=utf-8")


@require_safe
def rules_json(request: HttpRequest) -> HttpResponse:
    return JsonResponse(rules())
