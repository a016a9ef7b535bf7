"""Which duels somebody is playing now. A duel stays active for long after they walk away."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from duels.game.rules.match import Status
from duels.models import has_seat

IDLE_AFTER = timedelta(minutes=10)


def is_live() -> Q:
    """For a filter on duels."""
    is_recent = Q(status=Status.ACTIVE, ended_at=None, played_at__gt=timezone.now() - IDLE_AFTER)
    return is_recent & Q(has_seat(Q(player__isnull=False, ending="")))
