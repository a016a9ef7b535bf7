from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from arcade.discord import registering, rest
from arcade.discord.commands import COMMANDS
from arcade.discord.settings_command import bot_invitation


class Command(BaseCommand):
    help = (
        "Tell Discord of the slash commands now. `setup` does, as does the site after an upgrade."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        for name in ("DISCORD_CLIENT_ID", "DISCORD_BOT_TOKEN"):
            if not getattr(settings, name):
                raise CommandError(f"Set {name} first, or run `tile-arcade setup`.")
        try:
            registering.register_commands()
        except rest.DiscordError as error:
            is_elsewhere = error.status in (403, 404)
            cure = " Check that DISCORD_CLIENT_ID is the bot's own." if is_elsewhere else ""
            raise CommandError(f"{error}{cure}") from None
        self.stdout.write(f"Registered /{', /'.join(sorted(COMMANDS))}.")
        self.stdout.write(
            f"They show in a server once you add the application:\n{bot_invitation()}"
        )
