from uuid import UUID

from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from arcade.accounts.callers import caller_of
from arcade.accounts.models import Player
from duels.actions import challenges, eligibility, starting
from duels.game.minds import engine
from duels.game.record.manifest import Opponent, levels_of
from duels.game.rules.match import Status
from duels.models import Duel, DuelKind, Seat
from duels.schemas import MOST_DIRECTIONS
from duels.viewing.field import field_of
from duels.viewing.snapshots import snapshot


@ensure_csrf_cookie
def duel_page(request: HttpRequest, duel_id: UUID) -> HttpResponse:
    viewer = caller_of(request)
    duel = Duel.objects.with_players().find(duel_id)
    if duel.is_endless:
        return _counted_page(request, duel, viewer)
    invite = request.GET.get("invite", "")
    has_invite = duel.seat_of(viewer) is None and challenges.is_invited(duel, viewer, invite)
    # Its two players may come to a named challenge signed out, as its spectators do.
    may_be_theirs = has_invite and duel.invited_id and duel.match.has_two_players
    # Opening the link takes nothing: link previews open it too.
    if (has_invite and duel.status == Status.WAITING) or (may_be_theirs and not duel.is_public):
        return render(request, "duels/challenge.html", {"duel": duel, "invite": invite})
    if has_invite and not duel.is_public:
        challenges.check_seat_is_free(duel)
    # Of both machines, since the engine may yet take over from Jev.
    machines = (Opponent.JEV, Opponent.ENGINE) if duel.kind == DuelKind.PICKED else ()
    is_player = duel.seat_of(viewer) is not None
    has_field = duel.format.goal and is_player
    context = {
        "duel": duel,
        "snapshot": snapshot(duel, viewer),
        "others": field_of(duel.heat) if has_field and duel.heat else None,
        "recorded_at": duel.match.seats[-1].recorded_at,
        "counts": eligibility.where_jev_counts(duel.channel) if duel.ranked and is_player else "",
        "now": timezone.now(),
        "may_be_theirs": may_be_theirs,
        "levels": {machine.value: levels_of(machine, duel.rules) for machine in machines},
    }
    return render(request, "duels/duel.html", context)


def _counted_page(request: HttpRequest, duel: Duel, viewer: Player | None) -> HttpResponse:
    shown = snapshot(duel, viewer)
    is_player = shown["seat"] is not None
    games = Seat.objects.filter(player=viewer, in_counted_game=True)
    best = games.aggregate(best=Max("score", default=0))["best"] if is_player else None
    context = {"duel": duel, "snapshot": shown, "is_player": is_player, "best": best}
    return render(request, "duels/counted.html", context)


@require_safe
def rules_markdown(request: HttpRequest) -> HttpResponse:
    context = {
        "classic_levels": ", ".join(engine.LEVELS),
        "summit_levels": engine.SUMMIT_LEVELS,
        "most_directions": MOST_DIRECTIONS,
        "most_unfinished": starting.MOST_UNFINISHED,
    }
    return render(request, "duels/rules.md", context, "text/markdown; charset=utf-8")
