from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from arcade.discord import rest
from arcade.discord.commands import COMMANDS

IN_SERVERS_ONLY = [0]


class Command(BaseCommand):
    help = "Tell Discord of this site's slash commands. The application's others are left alone."

    def handle(self, *args: Any, **options: Any) -> None:
        for name in ("DISCORD_CLIENT_ID", "DISCORD_BOT_TOKEN"):
            if not getattr(settings, name):
                raise CommandError(f"Set {name} first. docs/discord.md says where to find it.")
        for name, command in COMMANDS.items():
            self.register(
                {
                    "name": name,
                    "type": 1,
                    "description": command.description,
                    "options": command.options,
                    "contexts": IN_SERVERS_ONLY,
                }
            )
            self.stdout.write(f"Registered /{name}.")
        self.stdout.write(
            "The commands show in a server once you add the application to it:\n"
            f"{settings.DISCORD_BASE_URL}/oauth2/authorize"
            f"?client_id={settings.DISCORD_CLIENT_ID}&scope=applications.commands"
        )

    def register(self, definition: dict[str, Any]) -> None:
        path = f"/applications/{settings.DISCORD_CLIENT_ID}/commands"
        try:
            rest.call_as_bot("POST", path, json=definition)
        except rest.DiscordError as error:
            is_elsewhere = error.status in (403, 404)
            cure = " Check that DISCORD_CLIENT_ID is the bot's own." if is_elsewhere else ""
            raise CommandError(f"{error}{cure}") from None
