from typing import Any

from django.dispatch import receiver

from duels.game.record.stored import Findings
from duels.models import Duel
from duels.signals import duel_verified
from leaderboards.heats import results


@receiver(duel_verified)
def record_finish(duel: Duel, replay: Findings, **kwargs: Any) -> None:
    results.record(duel, replay)
