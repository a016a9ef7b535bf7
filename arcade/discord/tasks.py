from datetime import timedelta

from django.utils import timezone

from arcade.base.background import every
from arcade.discord import posting, registering
from arcade.discord.models import LaunchLink, Post, SeenInteraction

KEPT_FOR = timedelta(hours=1)  # Well past the time in which either could still be sent again.


@every(2)
def send_posts() -> None:
    posting.send_due()


@every(60)
def register_changed_commands() -> None:
    registering.register_if_changed()


@every(600)
def sweep_spent_tokens() -> None:
    long_ago = timezone.now() - KEPT_FOR
    LaunchLink.objects.filter(expires_at__lt=long_ago).delete()
    SeenInteraction.objects.filter(seen_at__lt=long_ago).delete()
    Post.objects.filter(made_at__lt=timezone.now() - posting.POSTS_KEPT_FOR).delete()
