import shlex
import subprocess
import time
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.urls import reverse

from arcade.accounts.models import Player
from arcade.discord import registering, rest
from arcade.discord.activity import UNTIL_VERIFIED
from arcade.discord.settings_command import bot_invitation
from arcade.operations import questions
from arcade.operations.doctor import Fault, services, site


class Command(BaseCommand):
    help = "Take a site live with Discord. It can be run again. `questions` is its first half."

    def add_arguments(self, parser: ArgumentParser) -> None:
        questions.add_arguments(parser)

    def handle(self, *args: Any, start: str, wait: int, admin: str, **options: Any) -> None:
        asks = questions.may_ask(options["no_input"])
        if start:
            self.start(start)
        self.wait_for_site(wait)
        try:
            self.tell_discord()
            left = services.left_for_the_portal()
        except (rest.DiscordError, Fault) as error:
            raise CommandError(f"{error} Then run this again.") from None
        if not Player.objects.filter(is_superuser=True).exists() and (asks or admin):
            self.stdout.write(
                f"Now the first admin, who signs in at {settings.ARCADE_ORIGIN}/admin/"
            )
            call_command("createsuperuser", interactive=asks, username=admin, stdout=self.stdout)
        if left:
            self.stdout.write("\nOnly you can do these, in Discord's developer portal:")
            self.stdout.write("\n".join(f"  {step}" for step in left))
            if asks:
                input("Press Enter once they are saved. ")
        if settings.DISCORD_ACTIVITY:
            self.stdout.write(f"\n{UNTIL_VERIFIED}")
        self.stdout.write(
            f"\nAdd it to your server, type /2048, and press Approve:\n  {bot_invitation()}\n"
        )
        self.stdout.flush()
        call_command("doctor", stdout=self.stdout)

    def start(self, command: str) -> None:
        try:
            subprocess.run(shlex.split(command), check=True)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            raise CommandError(f"The site could not be started: {error}") from None

    def wait_for_site(self, seconds: int) -> None:
        self.stdout.write(f"Waiting for {settings.ARCADE_ORIGIN} to answer.")
        self.stdout.flush()
        deadline = time.monotonic() + seconds
        while True:
            try:
                site.health_report()
            except Fault as fault:
                if time.monotonic() > deadline:
                    raise CommandError(f"{fault} Then run this again.") from None
                time.sleep(1)
            else:
                return

    def tell_discord(self) -> None:
        registering.register_commands()
        url = settings.ARCADE_ORIGIN + reverse("discord_interactions")
        try:
            rest.call_as_bot("PATCH", "/applications/@me", json={"interactions_endpoint_url": url})
        except rest.DiscordError as error:
            if error.status != 400:
                raise
            raise Fault(
                f"Discord tried {url}, and refused it. Restart the site, so that it has the new "
                "settings, and check that the internet can reach it."
            ) from None
        self.stdout.write("Discord has the commands and the interactions URL.")
