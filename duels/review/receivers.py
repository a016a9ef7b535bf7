from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from duels.models import Duel, Heat
from duels.review import coaching
from duels.review.models import Study
from duels.signals import duel_ended, heat_ended


@receiver(duel_ended)
def queue_for_coach(duel: Duel, **kwargs: Any) -> None:
    if duel.was_never_played:
        return
    now = timezone.now()
    coaching.queue(Study(duel=duel), max(now, duel.embargoed_until or now))


@receiver(heat_ended)
def open_to_coach(heat: Heat, **kwargs: Any) -> None:
    Study.objects.filter(duel__heat=heat).update(coach_due_at=heat.ends_at)
