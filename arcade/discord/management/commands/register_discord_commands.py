import time
from typing import Any

import httpx
from django.conf import settings
from django.core.management import BaseCommand, CommandError

from arcade.discord.commands import COMMANDS

MOST_ATTEMPTS = 3
LONGEST_WAIT_SECONDS = 60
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
        application = (
            f"{settings.DISCORD_BASE_URL}/api/v10/applications/{settings.DISCORD_CLIENT_ID}"
        )
        headers = {"Authorization": f"Bot {settings.DISCORD_BOT_TOKEN}"}
        for _ in range(MOST_ATTEMPTS):
            try:
                reply = httpx.post(f"{application}/commands", json=definition, headers=headers)
            except httpx.HTTPError as error:  # Its text can quote the token.
                raise CommandError(f"Could not reach Discord ({type(error).__name__}).") from None
            if reply.status_code != 429 or reply.json()["retry_after"] > LONGEST_WAIT_SECONDS:
                break
            time.sleep(reply.json()["retry_after"])
        if reply.status_code == 401:
            raise CommandError("Discord did not accept DISCORD_BOT_TOKEN.")
        if not reply.is_success:
            raise CommandError(f"Discord answered {reply.status_code}: {reply.text[:300]}")
