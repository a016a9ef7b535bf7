from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse

from arcade.discord.models import Channel
from arcade.discord.settings_command import bot_invitation
from arcade.operations import backups, figures, health, retention, storage
from arcade.operations.models import RetentionRun
from duels.heats.models import Finish
from duels.models import Duel
from duels.personal import OF_ERASED

MOST_PAUSES_LISTED = 20


def add_figures(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    """The context of the admin's front page."""
    sizes = storage.by_kind()
    paused = Duel.objects.unfinished().exclude(pause="").with_players()
    waiting = Channel.objects.filter(approved=False, server__suspended=False).select_related(
        "server"
    )
    return context | {
        "figures": figures.now(),
        "jev_cap": settings.JEV_DAILY_REQUESTS,
        "jev_is_on": bool(settings.TYPESAFE_API_KEY),
        "background_is_running": health.background_is_running(),
        "paused": paused.order_by("-expires_at")[:MOST_PAUSES_LISTED],
        "unapproved": sum(not found.is_approved for found in waiting),
        "to_do": _left_to_do() if request.user.is_superuser else [],
        "backups": backups.state(),
        "backup_fault": backups.fault(),
        "doubted": Finish.objects.awaiting_host().count(),
        "storage": sizes,
        "storage_total": sum(size for _, size in sizes),
    }


def _left_to_do() -> list[tuple[str, str]]:
    """Each step that a new site has yet to take, and any address at which to take it."""
    has_discord = settings.DISCORD_PUBLIC_KEY and settings.DISCORD_CLIENT_SECRET
    has_channel = (
        settings.DISCORD_ALLOWED_CHANNELS or Channel.objects.filter(approved=True).exists()
    )
    policy = retention.current_policy()
    applied = RetentionRun.objects.exclude(days__has_key=OF_ERASED)  # Erasures are runs too.
    steps = [
        (has_discord and settings.ARCADE_CONTACT, "Connect Discord: run tile-arcade setup.", ""),
        (
            has_channel or not has_discord,
            "Add the app to your server, type /2048 there, and press Approve.",
            bot_invitation(),
        ),
        (
            policy.nightly or not retention.days_of(policy) or applied.exists(),
            "Choose how long to keep old duels and guests, and apply or schedule that. Nothing is "
            "being deleted.",
            reverse("admin:operations_retentionpolicy_change"),
        ),
    ]
    return [(words, address) for is_done, words, address in steps if not is_done]
