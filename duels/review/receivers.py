from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from arcade.accounts.guests import guest_signed_in
from arcade.accounts.models import Player
from duels.models import Duel, Heat
from duels.review import climbs, coaching, deck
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


@receiver(guest_signed_in)
def keep_what_the_guest_learnt(guest: Player, player: Player, **kwargs: Any) -> None:
    deck.hand_over(guest, player)
    climbs.hand_over(guest, player)
