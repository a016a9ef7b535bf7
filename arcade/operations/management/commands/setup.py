import os
import shlex
import subprocess
import time
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, call_command
from django.urls import reverse

from arcade.accounts.models import Player
from arcade.base import systemd
from arcade.discord import registering, rest
from arcade.discord.activity import UNTIL_VERIFIED
from arcade.discord.settings_command import bot_invitation
from arcade.operations import questions, start_up
from arcade.operations.doctor import Fault, services, site


class Command(BaseCommand):
    help = "Take a site live with Discord. It can be run again. `questions` is its first half."

    def add_arguments(self, parser: ArgumentParser) -> None:
        questions.add_arguments(parser)

    def handle(self, *args: Any, start: str, wait: int, admin: str, **options: Any) -> None:
        asks = questions.may_ask(options["no_input"])
        if start:
            self.start(start)
        start_up.check_database()
        try:
            self.wait_for_site(wait)
            site.caller()  # Only this folder's own site answers that.
            start_up.check_tables()
            self.tell_discord()
            left = services.left_for_the_portal()
        except (rest.DiscordError, Fault) as error:
            raise CommandError(f"{error} Then run this again.") from None
        if (asks or admin) and not site.has_admin():
            self.make_admin(admin, asks)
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
            has_failed = subprocess.run(shlex.split(command)).returncode
        except (OSError, ValueError) as error:
            raise CommandError(f"The site could not be started: {error}") from None
        if has_failed:
            raise CommandError("The site was not started.")

    def wait_for_site(self, seconds: int) -> None:
        self.stdout.write(f"Waiting up to {seconds} s for {settings.ARCADE_ORIGIN} to answer.")
        self.stdout.flush()
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with suppress(Fault):
                site.health_report()
                return
            time.sleep(1)
        site.health_report()

    def make_admin(self, name: str | None, asks: bool) -> None:
        self.stdout.write(f"Now the first admin, who signs in at {settings.ARCADE_ORIGIN}/admin/")
        password = os.environ.get("DJANGO_SUPERUSER_PASSWORD", "")
        try:
            if not asks:
                validate_password(password)
        except ValidationError as error:
            raise CommandError(
                "The site is up, but has no admin. Set DJANGO_SUPERUSER_PASSWORD, or leave out "
                f"--no-input. {' '.join(error.messages) if password else ''}"
            ) from None
        if not (passwordless := Player.objects.filter(is_superuser=True).first()):
            call_command("createsuperuser", interactive=asks, username=name, stdout=self.stdout)
        elif asks:
            call_command("changepassword", passwordless.username, stdout=self.stdout)
        else:
            passwordless.set_password(password)
            passwordless.save(update_fields=["password"])

    def tell_discord(self) -> None:
        registering.register_commands()
        url = settings.ARCADE_ORIGIN + reverse("discord_interactions")
        try:
            rest.call_as_bot("PATCH", "/applications/@me", json={"interactions_endpoint_url": url})
        except rest.DiscordError as error:
            if error.status != 400:
                raise
            raise Fault(
                f"Discord tried {url}, and refused it. Check that ports 80 and 443 are open to the "
                f"internet, and {systemd.to('restart')}, so that it has the new settings."
            ) from None
        self.stdout.write("Discord has the commands and the interactions URL.")
