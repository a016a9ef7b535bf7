"""Public duels worth a look, each as the snapshot that a spectator may see."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from duels.actions.settling import TURN_LIFETIME
from duels.company import Company
from duels.game.chain import Json
from duels.game.match import Status
from duels.models import Duel
from duels.snapshots import snapshot

MOST_LISTED = 24
IDLE_AFTER = timedelta(minutes=10)


def live_duels() -> list[Json]:
    """Those with a recent move, best first: the most watched, then the highest scoring."""
    moved_lately = timezone.now() + TURN_LIFETIME - IDLE_AFTER  # A move renews its deadline.
    is_live = Q(deadline0__gt=moved_lately) | Q(deadline1__gt=moved_lately, pause="")
    duels = Duel.objects.public().filter(is_live, status=Status.ACTIVE).with_players()
    seen = [snapshot(duel, None) for duel in duels.order_by("started_at")[:MOST_LISTED]]
    return sorted(seen, key=lambda duel: (duel["watching"], duel["you"]["score"]), reverse=True)


def recent_duels(count: int) -> list[Json]:
    duels = Duel.objects.public().filter(status=Status.FINISHED, ended_at__isnull=False)
    latest = duels.with_players().order_by("-ended_at")[:count]
    return [snapshot(duel, None, Company()) for duel in latest]
