from django.utils import timezone

from arcade.base.background import every
from duels.tasks import for_each
from leaderboards.heats import running
from leaderboards.heats.models import Night


@every(1)
def advance_nights() -> None:
    for_each(Night.objects.filter(ended_at=None, starts_at__lte=timezone.now()), running.advance)
