import gc
import os
import socket
import sys
from argparse import ArgumentParser
from threading import Thread
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.urls import reverse

from arcade.base.environment import add_address_arguments
from arcade.discord import has_sign_in
from arcade.operations import server, start_up, workers
from duels.actions import outages
from duels.actions.keys import check_seed_key


class Command(BaseCommand):
    help = "Migrate the database, then serve the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        start_up.check_services()
        with start_up.sole_server():
            with start_up.migration_lock():
                if backup := start_up.back_up_before_migrating():
                    self.stdout.write(f"Upgrading the database. It is backed up as {backup}")
                    self.stdout.flush()
                call_command("migrate", verbosity=0, interactive=False)
                check_seed_key()
                call_command("make_island")
            connection.close()
            server.run(listen_on(host, port), self.start)
            # Any task may be cut short, and is swept up. Python's own exit would wait for those
            # under way, while the workers crashed on taking new ones.
            self.stdout.flush()
            os._exit(0)

    def start(self) -> None:
        if not settings.REDIS_URL:
            for queue in workers.QUEUES:
                workers.start_worker(queue)
            workers.start_schedule()
        Thread(target=outages.keep_pulse, name="pulse", daemon=True).start()
        self.stdout.write("\n".join(summary()))  # Which loads the views, too.
        gc.freeze()  # Or each full collection would stop every move to walk what start-up loaded.
        gc.set_threshold(10_000, 10, 50)  # A batch's objects die with it, and need no collecting.
        sys.setswitchinterval(0.002)  # A move gives up the GIL at each query, and needs it back.


def listen_on(host: str, port: int) -> socket.socket:
    is_v6 = ":" in host
    try:
        return socket.create_server(
            (host.strip("[]"), port),
            family=socket.AF_INET6 if is_v6 else socket.AF_INET,
            dualstack_ipv6=is_v6 and socket.has_dualstack_ipv6(),
        )
    except OSError as error:
        cause, advice = str(error.strerror).partition(" (")[0], "Choose another --host or --port."
        raise CommandError(f"Cannot listen on {host}:{port}: {cause}. {advice}") from None


def summary() -> list[str]:
    origin = settings.ARCADE_ORIGIN
    is_sqlite = connection.vendor == "sqlite"
    jev = "off. Set TYPESAFE_API_KEY in .env to play it."
    if settings.TYPESAFE_API_KEY:
        who = "guests too" if settings.JEV_FOR_GUESTS else "people who sign in"
        jev = f"{settings.JEV_MODEL}, for {who}"
    return [
        f"Tile Arcade is at {origin}",
        f"  Database  {f'SQLite, in {settings.ARCADE_DATA_DIR}' if is_sqlite else 'PostgreSQL'}",
        f"  Workers   {'separate, on Redis' if settings.REDIS_URL else 'in this process'}",
        f"  Jev       {jev}",
        f"  Discord   sign-in {'on' if has_sign_in() else 'off'}, "
        f"/2048 {'on' if settings.DISCORD_PUBLIC_KEY else 'off'}",
        f"            redirect URL      {origin}{reverse('discord_callback')}",
        f"            interactions URL  {origin}{reverse('discord_interactions')}",
        f"  Admin     {origin}/admin/ (after `tile-arcade createsuperuser`)",
    ]
