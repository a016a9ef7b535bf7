from typing import Any

from django.dispatch import receiver

from arcade.accounts.guests import guest_signed_in
from arcade.accounts.models import Player
from duels.actions.starting import hand_over


@receiver(guest_signed_in)
def keep_guest_duels(guest: Player, player: Player, **kwargs: Any) -> None:
    hand_over(guest, player)
