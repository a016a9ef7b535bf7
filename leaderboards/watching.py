"""Listed duels worth a look, each as the snapshot that a spectator may see."""

from datetime import timedelta

from django.utils import timezone

from duels import company
from duels.company import Company
from duels.game.chain import Json
from duels.game.match import Status
from duels.models import Duel
from duels.snapshots import snapshot

MOST_CONSIDERED = 200
IDLE_AFTER = timedelta(minutes=10)


def live_duels(count: int) -> list[Json]:
    """Those with a recent move, best first: the most watched, then the longest running."""
    duels = (
        Duel.objects.listed()
        .with_players()
        .filter(status=Status.ACTIVE, played_at__gt=timezone.now() - IDLE_AFTER)
    )
    live = [(company.of(duel), duel) for duel in duels.order_by("started_at")[:MOST_CONSIDERED]]
    live.sort(key=lambda pair: pair[0].watching, reverse=True)
    return [snapshot(duel, None, present) for present, duel in live[:count]]


def recent_duels(count: int) -> list[Json]:
    duels = (
        Duel.objects.listed().with_players().filter(status=Status.FINISHED, ended_at__isnull=False)
    )
    latest = duels.order_by("-ended_at")[:count]
    return [snapshot(duel, None, Company()) for duel in latest]
