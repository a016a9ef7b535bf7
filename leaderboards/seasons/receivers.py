from typing import Any

from django.dispatch import receiver

from duels.models import Heat
from leaderboards.heats.models import Night
from leaderboards.heats.signals import daily_corrected, night_corrected, night_scored
from leaderboards.seasons import actions


@receiver(night_scored)
def count_night(night: Night, **kwargs: Any) -> None:
    actions.count_night(night)


@receiver(night_corrected)
def recount_night(night: Night, **kwargs: Any) -> None:
    actions.recount_night(night)


@receiver(daily_corrected)
def recount_daily(heat: Heat, **kwargs: Any) -> None:
    actions.recount_daily(heat)
