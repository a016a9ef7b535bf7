"""Public duels worth a look, each as the snapshot that a spectator may see."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from duels import company
from duels.company import Company
from duels.game.chain import Json
from duels.game.match import Status
from duels.models import Duel, DuelQuerySet, Ladder
from duels.snapshots import snapshot

MOST_CONSIDERED = 200
IDLE_AFTER = timedelta(minutes=10)


def showable() -> DuelQuerySet:
    """What is kept off the boards stays open by its link, but the site does not put it on show."""
    kept_off = Q(result__hidden_because__gt="") | Q(
        ladder=Ladder.PRACTICE, shared=False, player0__lists_practice=False
    )
    for seat in ("player0", "player1"):
        kept_off |= Q(**{f"{seat}__is_active": False}) | Q(**{f"{seat}__hidden__isnull": False})
    return Duel.objects.public().exclude(kept_off).with_players()


def live_duels(count: int) -> list[Json]:
    """Those with a recent move, best first: the most watched, then the longest running."""
    duels = showable().filter(status=Status.ACTIVE, played_at__gt=timezone.now() - IDLE_AFTER)
    live = [(company.of(duel), duel) for duel in duels.order_by("started_at")[:MOST_CONSIDERED]]
    live.sort(key=lambda pair: pair[0].watching, reverse=True)
    return [snapshot(duel, None, present) for present, duel in live[:count]]


def recent_duels(count: int) -> list[Json]:
    duels = showable().filter(status=Status.FINISHED, ended_at__isnull=False)
    latest = duels.order_by("-ended_at")[:count]
    return [snapshot(duel, None, Company()) for duel in latest]
