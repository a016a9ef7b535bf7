from typing import Any

from django.dispatch import receiver

from leaderboards.heats.models import Night
from leaderboards.heats.signals import night_scored
from leaderboards.seasons import actions


@receiver(night_scored)
def count_night(night: Night, **kwargs: Any) -> None:
    actions.count_night(night)
