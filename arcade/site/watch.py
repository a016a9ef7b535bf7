"""Listed duels worth a look, each as the snapshot that a spectator may see."""

import hashlib
from uuid import UUID

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language

from arcade.base.types import Json
from duels.game.rules.match import Status
from duels.models import Duel, DuelQuerySet, Visibility
from duels.viewing import presence
from duels.viewing.in_play import is_live
from duels.viewing.snapshots import snapshot

MOST_LIVE = 24
MOST_CONSIDERED = 200
MOST_PASSED_OVER = 100  # As resigned, hidden or struck. Past this, a list is shorter.
FRESH_SECONDS = 3


def watch(request: HttpRequest) -> HttpResponse:
    context = {"live": live_duels(MOST_LIVE), "recent": recent_duels(6)}
    return render(request, "site/watch.html", context)


def live_duels(count: int) -> list[Json]:
    """Those with a recent move, best first: the most watched, then the longest running."""
    live = Duel.objects.filter(is_live())
    return _most_watched(live.order_by("started_at"), Status.ACTIVE, MOST_CONSIDERED, count)


def recent_duels(count: int) -> list[Json]:
    """The latest to finish, after any that people are still looking at."""
    ended = Duel.objects.filter(ended_at__isnull=False)
    return _most_watched(ended.order_by("-ended_at"), Status.FINISHED, count, count)


def _most_watched(duels: DuelQuerySet, status: Status, considered: int, count: int) -> list[Json]:
    """Everyone shares the cards. Which duels are listed is asked afresh and is their key, so a
    ban, a hiding or an unsharing shows at once, in every process."""
    # The few are chosen first, or a database may weigh every duel that was ever listed.
    offered = duels.filter(visibility=Visibility.LISTED).past_embargo()
    few = list(offered.values_list("pk", flat=True)[: considered + MOST_PASSED_OVER])
    listed = set(
        Duel.objects.filter(pk__in=few, status=status).listed().values_list("pk", flat=True)
    )
    ids: list[UUID] = [pk for pk in few if pk in listed][:considered]
    digest = hashlib.sha256(b"".join(pk.bytes for pk in ids)).hexdigest()
    key = f"cards:{get_language()}:{count}:{digest}"
    if (cards := cache.get(key) if ids else []) is None:
        watching = presence.watching_each(ids)
        best = sorted(ids, key=lambda pk: -watching[pk])[:count]
        found = Duel.objects.with_players().in_bulk(best)
        cards = [
            snapshot(found[pk], None, presence.Presence(watching=watching[pk]))
            for pk in best
            if pk in found
        ]
        cache.set(key, cards, FRESH_SECONDS)
    return cards
