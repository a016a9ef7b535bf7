from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from arcade.discord import rest
from arcade.discord.activity import ENTRY_POINT
from arcade.discord.commands import COMMANDS

IN_SERVERS_ONLY = [0]
DISCORD_LAUNCHES = 2  # With no word to the site.


class Command(BaseCommand):
    help = "Tell Discord of this site's slash commands. The application's others are left alone."

    def handle(self, *args: Any, **options: Any) -> None:
        for name in ("DISCORD_CLIENT_ID", "DISCORD_BOT_TOKEN"):
            if not getattr(settings, name):
                raise CommandError(f"Set {name} first. docs/discord.md says where to find it.")
        for name, command in COMMANDS.items():
            self.call(
                "POST",
                json={
                    "name": name,
                    "type": 1,
                    "description": command.description,
                    "options": command.options,
                    "contexts": IN_SERVERS_ONLY,
                },
            )
            self.stdout.write(f"Registered /{name}.")
        if settings.DISCORD_ACTIVITY:
            self.restore_entry_point()
        self.stdout.write(
            "The commands show in a server once you add the application to it:\n"
            f"{settings.DISCORD_BASE_URL}/oauth2/authorize"
            f"?client_id={settings.DISCORD_CLIENT_ID}&scope=applications.commands"
        )

    def restore_entry_point(self) -> None:
        """Discord makes one when Activities are enabled, but another tool may have deleted it."""
        if ENTRY_POINT not in {command["type"] for command in self.call("GET")}:
            entry = {"name": "launch", "description": "Play 2048 here", "type": ENTRY_POINT}
            self.call("POST", json=entry | {"handler": DISCORD_LAUNCHES})
            self.stdout.write("Registered the app launcher's entry.")

    def call(self, method: str, **content: Any) -> Any:
        path = f"/applications/{settings.DISCORD_CLIENT_ID}/commands"
        try:
            return rest.call_as_bot(method, path, **content)
        except rest.DiscordError as error:
            is_elsewhere = error.status in (403, 404)
            cure = " Check that DISCORD_CLIENT_ID is the bot's own." if is_elsewhere else ""
            raise CommandError(f"{error}{cure}") from None
