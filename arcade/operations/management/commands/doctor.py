from typing import Any

from django.core.management import BaseCommand, CommandError

from arcade.discord.rest import DiscordError
from arcade.operations.doctor import Fault, NotSetUp, services, site

CHECKS = {
    "Storage": site.storage,
    "Site": site.health_report,
    "Websockets": site.websockets,
    "Client addresses": site.client_addresses,
    "Backups": site.nightly_backups,
    "Admin": site.admin,
    "TypeSafe": services.typesafe,
    "Discord sign-in": services.discord_sign_in,
    "Discord commands": services.discord_commands,
    "Discord policies": services.discord_policies,
    "Discord Activity": services.discord_activity,
}
NEEDS = {"Websockets": "Site", "Client addresses": "Site", "Backups": "Storage", "Admin": "Storage"}


class Command(BaseCommand):
    help = (
        "Check the running site, its proxy, TypeSafe and Discord, and give the cure for each "
        "fault. It changes nothing, and spends one request to Jev."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        failed = []
        for name, check in CHECKS.items():
            try:
                if NEEDS.get(name) in failed:
                    raise NotSetUp(f"Mend the {NEEDS[name].lower()} first.")
                verdict, words = self.style.SUCCESS("ok  "), check()
            except NotSetUp as reason:
                verdict, words = "skip", str(reason)
            except (Fault, DiscordError) as fault:
                verdict, words = self.style.ERROR("FAIL"), str(fault)
                failed.append(name)
            self.stdout.write(f"{verdict}  {name}: {words}")
        if failed:
            raise CommandError(f"To mend: {', '.join(failed)}.")
