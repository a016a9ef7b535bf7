"""The top of a player's home page: what needs them, and what has happened."""

from datetime import timedelta
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.discord import launches
from arcade.site.lines import Line
from duels.actions import eligibility
from duels.heats.daily import for_day, number_of, was_played_before_erasure
from duels.heats.daily_board import streak_of
from duels.heats.models import Night
from duels.heats.planning import TIME_TO_GATHER
from duels.learn import path
from duels.models import Duel, DuelKind, DuelQuerySet, Seat, end_of, today
from duels.review import deck
from duels.viewing.verdicts import Kind
from leaderboards.models import Rating

MOST_CHALLENGES = 10
MOST_DUELS = 20


def today_for(viewer: Player | None) -> dict[str, Any]:
    step = path.next_of(steps := path.steps_of(viewer))
    if viewer is None:
        return {"is_new": True, "next_step": step}
    own, cards_due = _own(viewer), deck.due(viewer).count()
    next_ = _next_for(own, step, cards_due)
    has_begun = viewer.seats.exists() or viewer.ascents.exists() or viewer.lessons.exists()
    grant = launches.current_grant(viewer)
    return own | {
        "is_new": next_ == "step" and step == steps[0] and not has_begun,
        "up_next": next_,
        "awaited_in": _awaited_in(own),
        "next_step": step,
        "cards_due": cards_due,
        "grant": grant if grant and not eligibility.why_jev_is_closed(viewer) else None,
    }


def _is_due(line: Line) -> bool:
    """A counted game waits for ever, so it is never the next thing."""
    return line.verdict.kind == Kind.YOUR_MOVE and not line.duel.is_endless


def _awaited_in(own: dict[str, Any]) -> Line | None:
    """A game that they would lose by leaving. A machine waits for a month."""
    due = filter(_is_due, filter(None, [own["daily"]["today"], *own["under_way"]]))
    return next((line for line in due if line.duel.kind != DuelKind.PICKED), None)


def _next_for(own: dict[str, Any], step: path.Step | None, cards_due: int) -> str:
    """The one thing that gets the main button. People who wait come first."""
    night, daily = own["night"], own["daily"]["today"]
    in_order = {
        "night": night and night.starts_at - timezone.now() < TIME_TO_GATHER,
        "daily": daily and daily.verdict.kind == Kind.YOUR_MOVE,
        "duel": any(map(_is_due, own["under_way"])),
        "challenge": own["challenges"],
        "step": step,
        "deck": cards_due,
        "new daily": own["daily"]["is_known"] and not own["daily"]["has_played"],
    }
    return next((name for name, applies in in_order.items() if applies), "anyone")


def _own(viewer: Player) -> dict[str, Any]:
    yesterday = today() - timedelta(days=1)
    dailies = {
        duel.day: Line.of(duel, viewer, viewer)
        for duel in _duels_of(viewer.seats.filter(attempt_day__gte=yesterday))
    }
    unseen = _duels_of(viewer.seats.filter(seen=False).exclude(attempt_day__gte=yesterday))
    duels = list(unseen.order_by(F("ended_at").desc(nulls_first=True), "-started_at")[:MOST_DUELS])
    ledger = {line.duel_id: line for line in viewer.rated_duels.filter(duel__in=duels)}
    others = [Line.of(duel, viewer, viewer, ledger.get(duel.pk)) for duel in duels]
    return {
        "daily": {
            "number": number_of(today()),
            "goal": for_day(today()).goal,
            "is_known": viewer.seats.exclude(attempt_day=None).exists(),
            "streak": streak_of(viewer),
            "has_played": today() in dailies or was_played_before_erasure(viewer),
            "ends_at": end_of(today()),
            "today": dailies.get(today()),
            "yesterday": dailies.get(yesterday),
        },
        "now": timezone.now(),
        "night": Night.objects.upcoming_for(viewer).select_related("channel__server").first(),
        "challenges": list(Duel.objects.challenging(viewer).with_players()[:MOST_CHALLENGES]),
        "under_way": sorted(
            (line for line in others if not line.verdict.is_settled),
            key=lambda line: not _is_due(line),
        ),
        "results": [line for line in others if line.verdict.is_settled],
        "refunds": viewer.rated_duels.filter(seen=False)[:MOST_DUELS],
        "own_rating": Rating.objects.of(viewer),
    }


def _duels_of(seats: QuerySet[Seat]) -> DuelQuerySet:
    return Duel.objects.filter(pk__in=seats.values("duel")).with_players()
