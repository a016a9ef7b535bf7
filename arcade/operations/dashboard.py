from typing import Any

from django.conf import settings
from django.http import HttpRequest

from arcade.discord.models import Channel
from arcade.operations import figures, health, storage
from duels.heats.models import Finish
from duels.models import Duel

MOST_PAUSES_LISTED = 20


def add_figures(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    """The context of the admin's front page."""
    sizes = storage.by_kind()
    paused = Duel.objects.unfinished().exclude(pause="").with_players()
    return context | {
        "figures": figures.now(),
        "jev_cap": settings.JEV_DAILY_REQUESTS,
        "jev_is_on": bool(settings.TYPESAFE_API_KEY),
        "background_is_running": health.background_is_running(),
        "paused": paused.order_by("-expires_at")[:MOST_PAUSES_LISTED],
        "unapproved": sum(
            not found.is_approved for found in Channel.objects.filter(approved=False)
        ),
        "doubted": Finish.objects.awaiting_host().count(),
        "storage": sizes,
        "storage_total": sum(size for _, size in sizes),
    }
