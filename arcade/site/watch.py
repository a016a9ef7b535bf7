"""Listed duels worth a look, each as the snapshot that a spectator may see."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from arcade.base.types import Json
from duels.game.rules.match import Status
from duels.models import Duel
from duels.viewing import presence
from duels.viewing.presence import Presence
from duels.viewing.snapshots import snapshot

MOST_LIVE = 24
MOST_CONSIDERED = 200
IDLE_AFTER = timedelta(minutes=10)


def watch(request: HttpRequest) -> HttpResponse:
    context = {"live": live_duels(MOST_LIVE), "recent": recent_duels(6)}
    return render(request, "site/watch.html", context)


def live_duels(count: int) -> list[Json]:
    """Those with a recent move, best first: the most watched, then the longest running."""
    duels = (
        Duel.objects.listed()
        .with_players()
        .filter(status=Status.ACTIVE, played_at__gt=timezone.now() - IDLE_AFTER)
    )
    live = [(presence.of(duel), duel) for duel in duels.order_by("started_at")[:MOST_CONSIDERED]]
    live.sort(key=lambda pair: pair[0].watching, reverse=True)
    return [snapshot(duel, None, present) for present, duel in live[:count]]


def recent_duels(count: int) -> list[Json]:
    duels = (
        Duel.objects.listed().with_players().filter(status=Status.FINISHED, ended_at__isnull=False)
    )
    latest = duels.order_by("-ended_at")[:count]
    return [snapshot(duel, None, Presence()) for duel in latest]
