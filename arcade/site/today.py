"""The top of a player's home page: what needs them, and what has happened."""

from datetime import timedelta
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.site.lines import Line
from duels.heats.daily import number_of, was_played_before_erasure
from duels.heats.daily_board import streak_of
from duels.heats.models import Night
from duels.models import Duel, DuelQuerySet, Seat, end_of, today
from duels.viewing.verdicts import Kind
from leaderboards.models import Rating

MOST_CHALLENGES = 10
MOST_DUELS = 20


def today_for(viewer: Player) -> dict[str, Any]:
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
            "streak": streak_of(viewer),
            "has_played": today() in dailies or was_played_before_erasure(viewer),
            "ends_at": end_of(today()),
            "today": dailies.get(today()),
            "yesterday": dailies.get(yesterday),
        },
        "now": timezone.now(),
        "night": Night.objects.upcoming_for(viewer).select_related("channel__server").first(),
        "challenges": Duel.objects.challenging(viewer).with_players()[:MOST_CHALLENGES],
        "under_way": sorted(
            (line for line in others if not line.verdict.is_settled),
            key=lambda line: line.verdict.kind != Kind.YOUR_MOVE,
        ),
        "results": [line for line in others if line.verdict.is_settled],
        "refunds": viewer.rated_duels.filter(seen=False).select_related("rival")[:MOST_DUELS],
        "own_rating": Rating.objects.of(viewer),
    }


def _duels_of(seats: QuerySet[Seat]) -> DuelQuerySet:
    return Duel.objects.filter(pk__in=seats.values("duel")).with_players()
