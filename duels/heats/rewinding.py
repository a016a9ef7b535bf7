"""When the computer's clock steps back, a night that is on must not wait for it to catch up."""

from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from duels.actions.settling import restart_turn, settle
from duels.heats import scene
from duels.heats.models import Night
from duels.heats.running import DOORS_OPEN, announce_on_commit, lock_night


def rewind_nights(step: timedelta) -> None:
    on = Night.objects.filter(ended_at=None, heats__isnull=False).distinct()
    for night_id in on.values_list("pk", flat=True):
        scene.draw(_rewind(night_id, step))  # The scene in the cache would now last too long.


@transaction.atomic
def _rewind(night_id: UUID, step: timedelta) -> Night:
    """Its times go back with the clock. Open doors and players' turns begin their wait anew."""
    night = lock_night(night_id)
    night.starts_at -= step
    night.save(update_fields=["starts_at"])
    night.members.update(joined_at=F("joined_at") - step, seen_at=F("seen_at") - step)
    for heat in night.heats.all():
        heat.starts_at -= step
        if heat.doors_close_at:
            heat.doors_close_at = max(heat.starts_at, timezone.now()) + DOORS_OPEN
        heat.save(update_fields=["starts_at", "doors_close_at"])
        for duel in heat.duels.unfinished().locked():
            duel.started_at -= step
            restart_turn(duel, 0)
            settle(duel)
    announce_on_commit(night)
    return night
