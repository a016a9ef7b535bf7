"""Tells Discord of the site's slash commands. The application's others are left alone."""

import json
import logging
from hashlib import sha256
from typing import Any

from django.conf import settings
from django.core.cache import cache

from arcade.accounts.models import SiteOptions
from arcade.base.types import Json
from arcade.discord import rest
from arcade.discord.activity import ENTRY_POINT
from arcade.discord.commands import COMMANDS

logger = logging.getLogger(__name__)

IN_SERVERS_ONLY = [0]
DISCORD_LAUNCHES = 2  # With no word to the site.
RETRY_SECONDS = 3600  # Discord bans an address that keeps being refused.


def register_commands() -> None:
    for definition in _definitions():
        _call("POST", json=definition)
    # Discord makes one when Activities are enabled, but another tool may have deleted it.
    if settings.DISCORD_ACTIVITY and ENTRY_POINT not in {each["type"] for each in _call("GET")}:
        entry = {"name": "launch", "description": "Play 2048 here", "type": ENTRY_POINT}
        _call("POST", json=entry | {"handler": DISCORD_LAUNCHES})


def register_if_changed() -> None:
    """As after an upgrade. A site that takes no commands leaves its application alone."""
    if not (
        settings.DISCORD_CLIENT_ID and settings.DISCORD_BOT_TOKEN and settings.DISCORD_PUBLIC_KEY
    ):
        return
    terms = [settings.DISCORD_CLIENT_ID, settings.DISCORD_ACTIVITY, _definitions()]
    digest = sha256(json.dumps(terms, sort_keys=True).encode()).hexdigest()
    options = SiteOptions.get_solo()
    if options.registered_commands != digest and cache.add(f"tried:{digest}", True, RETRY_SECONDS):
        try:
            register_commands()
        except rest.DiscordError as error:
            logger.warning("Could not register the slash commands. %s", error)
        else:
            SiteOptions.objects.update(registered_commands=digest)


def _definitions() -> list[Json]:
    return [
        {
            "name": name,
            "type": 1,
            "description": command.description,
            "options": command.options,
            "contexts": IN_SERVERS_ONLY,
        }
        for name, command in sorted(COMMANDS.items())
    ]


def _call(method: str, **content: Any) -> Any:
    return rest.call_as_bot(
        method, f"/applications/{settings.DISCORD_CLIENT_ID}/commands", **content
    )
