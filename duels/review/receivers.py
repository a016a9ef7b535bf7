from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from duels.models import Duel, end_of
from duels.review import coaching
from duels.review.models import Study
from duels.signals import duel_ended


@receiver(duel_ended)
def queue_for_coach(duel: Duel, **kwargs: Any) -> None:
    if duel.was_never_played:
        return
    opens_at = end_of(duel.day) if duel.day and duel.is_embargoed else timezone.now()
    coaching.queue(Study(duel=duel), opens_at)
