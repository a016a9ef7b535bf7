from datetime import timedelta

from django.utils import timezone

from arcade.base.background import every
from arcade.discord.models import LaunchLink, SeenInteraction

KEPT_FOR = timedelta(hours=1)  # Well past the time in which either could still be sent again.


@every(600)
def sweep_spent_tokens() -> None:
    long_ago = timezone.now() - KEPT_FOR
    LaunchLink.objects.filter(expires_at__lt=long_ago).delete()
    SeenInteraction.objects.filter(seen_at__lt=long_ago).delete()
