"""A player's page. Others see only what their listed duels show, and those played with them."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, count
from statistics import fmean
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Count, Exists, F, FilteredRelation, Max, Min, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_POST

from arcade.accounts import blocking
from arcade.accounts.callers import caller_of
from arcade.accounts.models import Player
from arcade.accounts.visibility import is_withheld
from arcade.base.errors import Forbidden, NotFound
from arcade.base.ranking import uncounted_page
from arcade.discord.models import Membership, share_a_server
from arcade.site.charts import Bar, bar_chart
from arcade.site.lines import Line
from arcade.site.progress_card import progress_card
from arcade.site.rating_card import rating_card
from blocks.models import Builder
from duels.actions import challenges, sharing
from duels.game.rules import formats
from duels.game.rules.match import Source, Status
from duels.heats.daily_board import streak_of
from duels.models import Duel, DuelKind, Seat, has_seat
from duels.review import deck
from duels.solo.models import Game

DUELS_A_PAGE = 15
RECORD_DUELS = 300
MOST_RIVALS = 10
CHART_DUELS = 50
TREND_DUELS = 10
FINISHED = Q(duel__status=Status.FINISHED)
TALLY = {
    # By the rival's loss, which is written at once even if this seat plays on.
    "wins": Count("pk", filter=Q(rival__outcome="loss")),
    "losses": Count("pk", filter=Q(outcome="loss")),
    "draws": Count("pk", filter=Q(outcome="draw")),
}


@ensure_csrf_cookie
def profile(request: HttpRequest, player_id: int | None = None) -> HttpResponse:
    viewer = caller_of(request)
    player = viewer if player_id is None else get_object_or_404(Player, pk=player_id)
    if player is None:
        raise NotFound(_("This browser is not signed in, and has played no duel."))
    is_own = player == viewer
    if not (is_own or player.has_page):
        raise NotFound
    stretches = _shown_seats(player, viewer)
    latest = next(stretches)
    shown = chain(latest, chain.from_iterable(stretches))
    page = uncounted_page(shown, request.GET.get("page"), DUELS_A_PAGE)
    duels = Duel.objects.with_players().in_bulk([seat.duel for seat in page])
    counted = [seat.pk for seat in latest if seat.duel__kind.seats > 1]  # Else no win or loss.
    seats = with_rivals(Seat.objects.filter(pk__in=counted))
    context = {
        "subject": player,
        "is_own": is_own,
        "records": records(seats),
        "rivalries": rivalries(seats, viewer if is_own else None),
        "progress": progress(seats),
        "page": page,
        "duels": [Line.of(duels[seat.duel], player, viewer) for seat in page if seat.duel in duels],
        "record_duels": RECORD_DUELS if player.seats.all()[RECORD_DUELS:].exists() else None,
    }
    if viewer and not is_own:
        context["against"] = record_against(player, viewer)
        context["challenge"] = Duel.objects.challenging(viewer).of(player).first()
        context["own_block"] = blocking.block_on(viewer, player)
    if player.is_guest:
        chosen = player.nights.exclude(guest_name="").order_by("joined_at").last()
        player.name = chosen.guest_name if chosen else player.name
    if is_own:
        context |= {
            "games": progress_card(player, request.GET),
            "trend": trend(player, is_ordinary=False),
            "ordinary_trend": trend(player, is_ordinary=True),
            "blocks": player.blocks.select_related("blocked"),
            "cards": player.cards.count(),
            "cards_due": deck.due(player).count(),
        }
    if is_own or not is_withheld(player):
        context |= {
            "card": rating_card(player),
            "streak": streak_of(player),
            "best_solo": Game.objects.public().filter(player=player, is_best=True).first(),
            "solo_games": Game.objects.public().filter(player=player).order_by("-pk")[:10],
            "builder": Builder.objects.filter(player=player).first(),
        }
    return render(request, "site/profile.html", context)


def _shown_seats(player: Player, viewer: Player | None) -> Iterator[list[Any]]:
    """Latest first, a stretch at a time, so that a long history is not weighed whole."""
    across = Seat.objects.filter(duel=OuterRef("duel"))
    alone = [kind for kind in DuelKind if kind.seats == 1]
    # A challenge that was never played is no duel to look back on.
    is_shown = Exists(across.filter(number=1)) | Q(duel__ended_at=None) | Q(duel__kind__in=alone)
    for first in count(0, RECORD_DUELS):
        rows = player.seats.order_by("-pk").values_list("pk", "duel")[first : first + RECORD_DUELS]
        stretch = dict(rows)
        seats = Seat.objects.filter(is_shown, pk__in=stretch).order_by("-pk")
        if player == viewer and not player.is_agent:  # "Your games" lists their counted games.
            seats = seats.exclude(in_counted_game=True)
        elif player != viewer:
            duels = Duel.objects.filter(pk__in=stretch.values())
            shared = duels.filter(has_seat(Q(player=viewer))) if viewer else duels.none()
            listed, together = (
                list(each.values_list("pk", flat=True)) for each in (duels.listed(), shared)
            )
            # Being on this page names a recording's player.
            raced = together if share_a_server(viewer, player) else []
            is_named = ~Q(source=Source.RECORDING) | Q(duel__in=raced)
            seats = seats.filter(is_named, duel__in=listed + together)
        yield list(seats.values_list("pk", "duel", "duel__kind", named=True))
        if len(stretch) < RECORD_DUELS:
            return


@require_POST
def choose_practice(request: HttpRequest) -> HttpResponse:
    player = caller_of(request)
    if player is None:
        raise Forbidden(_("Sign in first."))
    sharing.choose_practice(player, listed=request.POST.get("lists_practice") == "on")
    if player.lists_practice:
        messages.success(request, _("Your duels against the engine go on the high scores."))
    else:
        messages.success(
            request, _("Your duels against the engine are off the high scores, and private.")
        )
    return redirect(player)


@require_POST
def block(request: HttpRequest) -> HttpResponse:
    """`duel` names a challenge, whose maker may have no page. `lift` names a block."""
    if (player := caller_of(request)) is None:
        raise Forbidden(_("Sign in first."))
    try:
        if lifted := request.POST.get("lift"):
            player.blocks.filter(pk=lifted).delete()
            messages.success(request, _("They can challenge you again."))
            return redirect(player)
        if challenge := request.POST.get("duel"):
            other = Duel.objects.filter(invited=player).find(UUID(challenge)).player_in(0)
        else:
            other = get_object_or_404(Player, pk=request.POST.get("player"))
    except ValueError:
        raise NotFound from None
    if not (other and (challenge or other.has_page)):
        raise NotFound
    challenges.block(player, other)
    messages.success(request, _("They can no longer challenge you. Your profile can undo that."))
    return redirect("home")


def with_rivals(seats: QuerySet[Seat]) -> QuerySet[Any]:
    across = Q(duel__seats__number=1 - F("number"))
    return seats.annotate(rival=FilteredRelation("duel__seats", condition=across))


def against_machines(seats: QuerySet[Any]) -> QuerySet[Any]:
    """Less the guided, and those on a chosen seed, whose player could know the tiles."""
    ended = seats.filter(rival__level__gt="", duel__ended_at__isnull=False)
    return ended.filter(duel__chosen_seed=None, duel__guided=False)


def records(seats: QuerySet[Any]) -> list[dict[str, Any]]:
    kinds = against_machines(seats).values(
        "rival__source", "rival__level", "duel__rules", "duel__move_cap"
    )
    in_order = kinds.order_by("-rival__source", "duel__rules", "-duel__move_cap", "rival__level")
    rows = in_order.annotate(
        **TALLY,
        best=Max("score", filter=FINISHED),
        fewest_moves=Min("moves", filter=Q(ending=formats.BoardStatus.SUMMIT)),
    )
    return [row | {"goal": formats.FORMATS[row["duel__rules"]].goal} for row in rows]


def rivalries(seats: QuerySet[Any], racer: Player | None) -> list[dict[str, Any]]:
    """Recordings count only for their `racer`, and only those whose players are named to them."""
    fellows = Membership.objects.fellows_of(racer) if racer else []
    is_named = ~Q(rival__source=Source.RECORDING) | Q(rival__player__in=fellows)
    is_decided = ~Q(outcome="") | Q(rival__outcome="loss")
    decided = seats.filter(is_named, is_decided, rival__level="")
    rows = decided.values("rival__player").annotate(**TALLY, played=Count("pk"))
    rows = rows.order_by("-played", "rival__player")[:MOST_RIVALS]
    players = Player.objects.in_bulk([row["rival__player"] for row in rows])
    return [row | {"rival": players.get(row["rival__player"])} for row in rows]


def record_against(player: Player, viewer: Player) -> dict[str, int] | None:
    """The viewer's own outcomes. The ledger still has the rated duels that have been deleted."""
    fewer, more = sorted((player, viewer), key=lambda each: each.seats.count())
    met = with_rivals(fewer.seats.all()).filter(rival__player=more)
    own_seats = met.values_list("pk" if fewer == viewer else "rival__pk", flat=True)
    theirs = with_rivals(Seat.objects.filter(pk__in=list(own_seats)))
    deleted = viewer.rated_duels.filter(rival=player, duel=None)
    if not share_a_server(viewer, player):  # Or the count would tell whose recording it was.
        theirs, deleted = theirs.exclude(rival__source=Source.RECORDING), deleted.none()
    tally, gone = theirs.aggregate(**TALLY), Counter(deleted.values_list("outcome", flat=True))
    for name, outcome in (("wins", "win"), ("losses", "loss"), ("draws", "draw")):
        tally[name] += gone[outcome]
    return tally if any(tally.values()) else None


def progress(seats: QuerySet[Any]) -> dict[str, Any] | None:
    """The latest scores against machines. A Summit is not played for its score."""
    finished = against_machines(seats).filter(FINISHED, duel__rules=formats.CLASSIC)
    latest = finished.order_by("-duel__ended_at").values_list("score", "duel__ended_at", "outcome")
    bars = [Bar(score, at, outcome == "win") for score, at, outcome in latest[:CHART_DUELS]]
    return bar_chart(bars[::-1])


def trend(player: Player, *, is_ordinary: bool) -> dict[str, Any] | None:
    """Of accuracy, in ordinary games or on the highest peak. Most of those are private, so only the
    player sees it."""
    latest = player.climbs.filter(is_ordinary=is_ordinary).order_by("-ended_at")[:CHART_DUELS]
    bars = [Bar(climb.accuracy, climb.ended_at, climb.reached_summit) for climb in latest]
    if not (chart := bar_chart(bars[::-1], top=100)):
        return None
    span = min(TREND_DUELS, len(bars) // 2)
    if span < 2:
        return {"chart": chart}
    now, before = (fmean(bar.value for bar in bars[at : at + span]) for at in (0, span))
    return {"chart": chart, "span": span, "now": now, "before": before}
