from django.utils import timezone

from arcade.base.background import every
from arcade.flows import places
from duels.heats.models import Night
from duels.tasks import for_each


@every(1, queue="clocks")
def advance_nights() -> None:
    for_each(
        Night.objects.filter(ended_at=None, starts_at__lte=timezone.now()), places.advance_night
    )
