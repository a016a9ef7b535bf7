"""A player's page. Others see only what their listed duels show."""

from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, IntegerField, Max, Q, QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from arcade.accounts.guests import viewer_of
from arcade.accounts.models import Player
from arcade.accounts.visibility import is_withheld
from arcade.errors import Forbidden, NotFound
from blocks.models import Builder
from duels.actions import sharing
from duels.company import Company
from duels.game.manifest import Opponent
from duels.game.match import Status
from duels.models import Duel, DuelQuerySet
from duels.snapshots import snapshot
from duels.solo.models import Game
from leaderboards.reading import streak_of

DUELS_A_PAGE = 15
CHART_DUELS = 50


@dataclass
class Rivalry:
    rival: Player | None
    wins: int = 0
    losses: int = 0
    draws: int = 0


def profile(request: HttpRequest, player_id: int | None = None) -> HttpResponse:
    viewer = viewer_of(request)
    player = viewer if player_id is None else get_object_or_404(Player, pk=player_id)
    if player is None:
        raise NotFound("This browser is not signed in, and has played no duel.")
    is_own = player == viewer
    if not (is_own or player.has_page):
        raise NotFound
    # A challenge that was never played is no duel to look back on.
    duels = Duel.objects.of(player).exclude(ended_at__isnull=False, state__seats__1__source=None)
    if not is_own:
        duels = duels.listed() | duels.of(viewer) if viewer else duels.listed()
    page = Paginator(duels.with_players().order_by("-started_at"), DUELS_A_PAGE).get_page(
        request.GET.get("page")
    )
    context = {
        "subject": player,
        "is_own": is_own,
        "records": records(duels),
        "rivalries": rivalries(duels, player),
        "progress": progress(duels),
        "page": page,
        "duels": [listing(duel, player, viewer) for duel in page],
    }
    if is_own or not is_withheld(player):
        context |= {
            "streak": streak_of(player),
            "best_solo": Game.objects.public().filter(agent=player, is_best=True).first(),
            "solo_games": Game.objects.public().filter(agent=player).order_by("-pk")[:10],
            "builder": Builder.objects.filter(player=player).first(),
        }
    return render(request, "leaderboards/profile.html", context)


@require_POST
def choose_practice(request: HttpRequest) -> HttpResponse:
    player = viewer_of(request)
    if player is None:
        raise Forbidden("Sign in first.")
    sharing.choose_practice(player, listed=request.POST.get("lists_practice") == "on")
    done = "go on the boards" if player.lists_practice else "are off the boards, and private"
    messages.success(request, f"Your duels against the engine {done}.")
    return redirect(player)


def listing(duel: Duel, player: Player, viewer: Player | None) -> dict[str, Any]:
    """The duel as the viewer may see it, turned so that the profile's player comes first."""
    seen, seat = snapshot(duel, viewer, Company()), duel.own_seat(player)
    sides = (seen["you"], seen["opponent"])
    ours, theirs = sides if seat == (seen["seat"] or 0) else reversed(sides)
    return {"duel": duel, "ours": ours, "theirs": theirs, "outcome": duel.match.outcome_for(seat)}


def against_machines(duels: DuelQuerySet) -> QuerySet[Any]:
    ended = duels.exclude(opponent=Opponent.FRIEND).filter(ended_at__isnull=False)
    return ended.annotate(score=Cast(KT("state__seats__0__score"), IntegerField()))


def records(duels: DuelQuerySet) -> QuerySet[Any]:
    finished = Q(status=Status.FINISHED)
    kinds = against_machines(duels).values("opponent", "level", "move_cap")
    return kinds.order_by("-opponent", "-move_cap", "level").annotate(
        wins=Count("pk", filter=Q(winner=0)),
        losses=Count("pk", filter=Q(winner=1)),
        draws=Count("pk", filter=finished & Q(winner=None)),
        best=Max("score", filter=finished),
    )


def rivalries(duels: DuelQuerySet, player: Player) -> list[Rivalry]:
    decided = Q(status=Status.FINISHED) | Q(winner__isnull=False)
    friendly = duels.filter(decided, opponent=Opponent.FRIEND)
    counts = list(friendly.values_list("player0", "player1", "winner").annotate(Count("pk")))
    players = Player.objects.in_bulk({pk for *seated, _, _ in counts for pk in seated if pk})
    found: dict[int | None, Rivalry] = {}
    for first, second, winner, count in counts:
        seat, rival_id = (0, second) if first == player.pk else (1, first)
        rivalry = found.setdefault(rival_id, Rivalry(players.get(rival_id)))
        rivalry.wins += count * (winner == seat)
        rivalry.losses += count * (winner == 1 - seat)
        rivalry.draws += count * (winner is None)
    return sorted(found.values(), key=lambda each: -(each.wins + each.losses + each.draws))


def progress(duels: DuelQuerySet) -> dict[str, Any] | None:
    """Bars for the latest finished duels against machines, oldest first."""
    finished = against_machines(duels).filter(status=Status.FINISHED).order_by("-ended_at")
    bars = list(finished.values("score", "winner", "ended_at")[:CHART_DUELS])[::-1]
    top = max((bar["score"] for bar in bars), default=0)
    if not top:
        return None
    step = 100 / max(len(bars), 12)
    for index, bar in enumerate(bars):  # In percent, as the chart stretches to fit.
        height = 100 * bar["score"] / top
        bar.update(x=index * step, y=100 - height, width=0.75 * step, height=height)
    return {"bars": bars, "top": top}
