from typing import Any

from django.dispatch import receiver

from arcade.accounts.guests import guest_signed_in
from arcade.accounts.models import Player
from duels.game.record.stored import Findings
from duels.models import Duel
from duels.signals import duel_verified
from leaderboards.heats import nights, results


@receiver(duel_verified)
def record_finish(duel: Duel, replay: Findings, **kwargs: Any) -> None:
    results.record(duel, replay)


@receiver(guest_signed_in)
def keep_guest_places(guest: Player, player: Player, **kwargs: Any) -> None:
    nights.hand_over(guest, player)
