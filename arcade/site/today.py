"""The top of a player's home page: what needs them, and what has happened."""

from datetime import timedelta
from typing import Any

from django.db.models import F, Q
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.site.lines import Line
from duels.heats.daily import number_of, was_played_before_erasure
from duels.heats.daily_board import streak_of
from duels.heats.models import Night
from duels.models import Duel, end_of, today
from duels.viewing.verdicts import Kind
from leaderboards.models import Rating

MOST_CHALLENGES = 10
MOST_DUELS = 20


def today_for(viewer: Player) -> dict[str, Any]:
    yesterday = today() - timedelta(days=1)
    seats = viewer.seats.filter(Q(seen=False) | Q(attempt_day__gte=yesterday))
    latest = Duel.objects.filter(pk__in=seats.values("duel")).with_players()
    duels = list(latest.order_by(F("ended_at").desc(nulls_first=True), "-started_at")[:MOST_DUELS])
    ledger = {line.duel_id: line for line in viewer.rated_duels.filter(duel__in=duels)}
    lines = [Line.of(duel, viewer, viewer, ledger.get(duel.pk)) for duel in duels]
    attempts = [line for line in lines if line.duel.seating[line.seat].attempt_day]
    dailies = [line for line in attempts if line.duel.day in (yesterday, today())]
    others = [line for line in lines if line not in dailies]
    has_played = any(line.duel.day == today() for line in dailies)
    return {
        "daily": {
            "number": number_of(today()),
            "streak": streak_of(viewer),
            "has_played": has_played or was_played_before_erasure(viewer),
            "ends_at": end_of(today()),
            **{"today" if each.duel.day == today() else "yesterday": each for each in dailies},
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
