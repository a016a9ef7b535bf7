import re
from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie

from arcade.accounts.callers import caller_of
from arcade.accounts.models import Player
from arcade.base.errors import NotFound
from arcade.base.ranking import ranked_page
from arcade.discord.models import Channel
from blocks.models import Builder
from duels.actions.eligibility import why_jev_is_closed
from duels.game.record.manifest import LEVELS
from duels.models import Heat, Ladder, today
from duels.solo.models import Game
from leaderboards.choices import Choice, EndlessChoice, RatingsChoice, read_choice
from leaderboards.models import Partition, Pool, Rating, Result
from leaderboards.ratings import boards as rating_boards
from leaderboards.scores import reading


def boards(request: HttpRequest) -> HttpResponse:
    viewer, scope = caller_of(request), request.GET.get("scope", "world")
    if not request.GET and (elsewhere := _first_board_with_rows(viewer)):
        return redirect(elsewhere)
    name = request.GET.get("ladder") or _implied_ladder(request, scope)
    if name == Ladder.ENDLESS:
        return _endless_board(request, viewer)
    choice, scopes = read_choice(request, Choice), reading.scopes_open_to(viewer)
    if name not in reading.OPPONENTS or not re.fullmatch(r"world|[a-z]+/[0-9]+", scope):
        raise NotFound(_("There is no such leaderboard."))
    reading.check_scope(scope, viewer, scopes)
    ladder = Ladder(name)
    partition = choice.resolve(ladder, scope)
    alike = Partition.objects.filter(ladder=ladder, level=choice.level, move_cap=choice.moves)
    has_communities = ladder == Ladder.RANKED  # No other duel counts for a channel.
    context = {
        "tab": ladder.value,
        **community(viewer, scope),
        "communities": _communities(viewer, choice, scope, scopes) if has_communities else [],
        "query_for": _duel_queries(choice, scope),
        **_periods(partition, scope, choice.period),
        "choice": choice,
        "levels": LEVELS[reading.OPPONENTS[ladder]],
        "partition": partition,
        "other_partitions": [other for other in alike.order_by("-pk") if other != partition],
        "board": reading.read_page(
            partition, scope, choice.period, viewer=viewer, start=choice.start
        ),
        "jev_is_on": bool(settings.TYPESAFE_API_KEY),
    }
    return render(request, "leaderboards/boards.html", context)


def _implied_ladder(request: HttpRequest, scope: str) -> Ladder:
    """For an address that names none. Only duels have a level, a length or a channel."""
    is_of_duels = request.GET.keys() & {"level", "moves", "partition"}
    if scope == "world":
        return reading.main_duel_ladder() if is_of_duels else reading.main_ladder()
    if is_of_duels or not re.fullmatch(r"server/[0-9]+", scope):
        return Ladder.RANKED
    ladders = (Ladder.ENDLESS, Ladder.RANKED)
    return next((each for each in ladders if reading.liveliest(each, scope)), Ladder.ENDLESS)


def _endless_board(request: HttpRequest, viewer: Player | None) -> HttpResponse:
    choice = read_choice(request, EndlessChoice)
    board, terms = choice.read(viewer), {"ladder": Ladder.ENDLESS.value, "period": choice.period}
    same_period = Choice.model_validate({"period": choice.period})
    is_launched = choice.scope in reading.scopes_open_to(viewer)
    context = {
        "tab": Ladder.ENDLESS.value,
        **community(viewer, choice.scope),
        "communities": _world_and_servers(viewer, terms),
        "query_for": _duel_queries(same_period, choice.scope if is_launched else "world"),
        **_periods(reading.current_partition(Ladder.ENDLESS), choice.scope, choice.period),
        "choice": choice,
        "board": board,
    }
    games = viewer.finishes.filter(heat=None) if viewer and choice.period == "all" else None
    if games is not None and (best := games.order_by("-merit", "pk").first()):
        context["best"] = best  # Its player is told if it is missing here, and why.
        context["struck"] = best.rulings.filter(server=context["server_id"], stands=False).first()
    return render(request, "leaderboards/endless.html", context)


def _duel_queries(choice: Choice, scope: str) -> dict[str, str]:
    return {
        ladder.value: choice.query(ladder, scope if ladder == Ladder.RANKED else "world")
        for ladder in reading.OPPONENTS
    }


def _periods(partition: Partition | None, scope: str, period: str) -> dict[str, Any]:
    past = reading.past_periods(partition, scope)
    titles = {"month": _("this month"), "week": _("this week"), **past}
    return {"past_periods": past, "period_title": titles.get(period)}


def _first_board_with_rows(viewer: Player | None) -> str | None:
    """The address of a leaderboard that the viewer can get onto, in their own servers first.
    None means that they stay on the World's main high scores."""
    heat, launched = Heat.objects.filter(day=today()).first(), reading.scopes_open_to(viewer)
    for server_id in [*_servers_of(viewer), None]:
        scope = f"server/{server_id}" if server_id else "world"
        if rating_boards.read_page(Pool.Name.PEOPLE, scope, size=0).players:
            return reverse("ratings", query={"scope": scope})
        if ladder := _first_ladder_with_rows(viewer, scope, launched):
            if scope == "world" and ladder == reading.main_ladder():
                return None
            return reverse("leaderboards", query={"ladder": ladder.value, "scope": scope})
        if heat and heat.finishes.standing(server_id).exists():
            return reverse("daily", query={"server": server_id} if server_id else None)
    return None


def _first_ladder_with_rows(
    viewer: Player | None, scope: str, launched: dict[str, str]
) -> Ladder | None:
    if reading.liveliest(Ladder.ENDLESS, scope):
        return Ladder.ENDLESS
    has_jev_scores = scope in launched and reading.liveliest(Ladder.RANKED, scope)
    if has_jev_scores and not why_jev_is_closed(viewer):
        return Ladder.RANKED
    return Ladder.PRACTICE if scope == "world" and reading.liveliest(Ladder.PRACTICE) else None


def _servers_of(viewer: Player | None) -> list[str]:
    """The one in which they were last seen comes first."""
    if viewer is None:
        return []
    joined = viewer.memberships.current().order_by("-seen_at")
    return list(dict.fromkeys(joined.values_list("channel__server", flat=True)))


def _server_of(scope: str) -> str | None:
    kind, _, discord_id = scope.partition("/")
    if kind == "channel":
        return Channel.objects.filter(pk=discord_id).values_list("server", flat=True).first()
    return discord_id if kind == "server" else None


def community(viewer: Player | None, scope: str) -> dict[str, Any]:
    return {
        "scope": scope,
        "own_server_id": next(iter(_servers_of(viewer)), None),
        "server_id": _server_of(scope),
    }


def _communities(
    viewer: Player | None, choice: Choice, scope: str, scopes: dict[str, str]
) -> list[tuple[str, str, str]]:
    """Each one's scope, title and query. Staff may see hundreds of channels, so those listed are
    one server's: the one that is shown, or else the viewer's own."""
    server_id = _server_of(scope) or next(iter(_servers_of(viewer)), None)
    near = {f"channel/{channel.pk}" for channel in Channel.objects.filter(server=server_id)}
    return [
        (other, title, choice.query(Ladder.RANKED, other, keeps_partition=True))
        for other, title in scopes.items()
        if other in near or not other.startswith("channel/")
    ]


def _world_and_servers(viewer: Player | None, terms: dict[str, str]) -> list[tuple[str, str, str]]:
    scopes = rating_boards.scopes_for(viewer)
    return [(scope, title, urlencode(terms | {"scope": scope})) for scope, title in scopes.items()]


@ensure_csrf_cookie
def ratings_board(request: HttpRequest) -> HttpResponse:
    viewer, choice = caller_of(request), read_choice(request, RatingsChoice)
    context = {
        "tab": choice.pool,
        **community(viewer, choice.scope),
        "communities": _world_and_servers(viewer, {"pool": choice.pool}),
        "board": choice.read(viewer),
        "own_rating": viewer and Rating.objects.of(viewer),
    }
    return render(request, "leaderboards/ratings.html", context)


def board_of_duel(request: HttpRequest, duel_id: UUID) -> HttpResponse:
    """Leads a player from their result to their row, which a board shows on every page."""
    result = get_object_or_404(Result, duel=duel_id, player=caller_of(request))
    query = {"ladder": result.partition.ladder, "partition": result.partition_id}
    return redirect(reverse("leaderboards", query=query, fragment="you"))


def agents_board(request: HttpRequest, tab: str) -> HttpResponse:
    best_first = Game.objects.best_scores() if tab == "solo" else Builder.objects.ranked()
    page, rows = ranked_page(best_first, request.GET.get("page"))
    return render(request, "leaderboards/agents.html", {"tab": tab, "page": page, "rows": rows})
