from django.utils import timezone

from arcade.base.background import every
from leaderboards.ratings.pairing.models import Recording


@every(3600)
def forget_old_recordings() -> None:
    Recording.objects.filter(expires_at__lte=timezone.now()).delete()
