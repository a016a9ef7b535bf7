"""Tells Discord of the site's slash commands. The application's others are left alone."""

import json
import logging
from hashlib import sha256
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.utils.functional import Promise
from django.utils.translation import override, pgettext_lazy

from arcade.accounts.models import SiteOptions
from arcade.base.languages import nearest
from arcade.base.types import Json
from arcade.discord import rest
from arcade.discord.activity import ENTRY_POINT
from arcade.discord.commands import COMMANDS

logger = logging.getLogger(__name__)

IN_SERVERS_ONLY = [0]
DISCORDS_LOCALES = (  # Other than English. It refuses any that it does not know.
    *("bg", "cs", "da", "de", "el", "es-419", "es-ES", "fi", "fr", "hi", "hr", "hu", "id", "it"),
    *("ja", "ko", "lt", "nl", "no", "pl", "pt-BR", "ro", "ru", "sv-SE", "th", "tr", "uk", "vi"),
    *("zh-CN", "zh-TW"),
)
DISCORD_LAUNCHES = 2  # With no word to the site.
RETRY_SECONDS = 3600  # Discord bans an address that keeps being refused.


def register_commands() -> None:
    for definition in _definitions():
        _call("POST", json=definition)
    # Discord makes one when Activities are enabled, but another tool may have deleted it.
    if settings.DISCORD_ACTIVITY and ENTRY_POINT not in {each["type"] for each in _call("GET")}:
        entry = {
            "name": "launch",
            "description": pgettext_lazy("command", "Play 2048 here"),
            "type": ENTRY_POINT,
        }
        _call("POST", json=_localised(entry) | {"handler": DISCORD_LAUNCHES})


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
        _localised(
            {
                "name": name,
                "type": 1,
                "description": command.description,
                "options": command.options,
                "contexts": IN_SERVERS_ONLY,
            }
        )
        for name, command in sorted(COMMANDS.items())
    ]


def _localised(part: Json) -> Json:
    """Of a command, an option or a choice. What is marked goes in English, and in each language."""
    done = dict(part)
    for field, value in part.items():
        if field in ("options", "choices"):
            done[field] = list(map(_localised, value))
        elif isinstance(value, Promise):
            spoken = {code: nearest(code) for code in DISCORDS_LOCALES}
            done[field] = _in(settings.LANGUAGE_CODE, value)
            done[f"{field}_localizations"] = {
                code: _in(language, value) for code, language in spoken.items() if language
            }
    return done


def _in(language: str, words: Promise) -> str:
    with override(language):
        return str(words)


def _call(method: str, **content: Any) -> Any:
    return rest.call_as_bot(
        method, f"/applications/{settings.DISCORD_CLIENT_ID}/commands", **content
    )
