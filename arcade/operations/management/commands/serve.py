import gc
import os
import sys
from argparse import ArgumentParser
from threading import Thread
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.urls import reverse
from django.utils.module_loading import import_string

from arcade.base.environment import add_address_arguments
from arcade.base.sqlite.base import pool_connections
from arcade.discord import has_sign_in
from arcade.operations import pulse, start_up, workers
from duels.heats.keys import check_seed_key


class Command(BaseCommand):
    help = "Migrate the database, then serve the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        start_up.allow_many_sockets()
        start_up.use_one_heap()
        start_up.check_services()
        with start_up.using_data():
            with start_up.migration_lock():
                if backup := start_up.back_up_before_upgrading():
                    self.stdout.write(f"Upgrading the database. It is backed up as {backup}")
                    self.stdout.flush()
                call_command("migrate", verbosity=0, interactive=False)
                start_up.note_begun()
                check_seed_key()
                call_command("make_island")
            connection.close()
            self.serve(host, port)
            # Any task may be cut short, and is swept up. Python's own exit would wait for those
            # under way, while the workers crashed on taking new ones.
            self.stdout.flush()
            os._exit(0)

    def serve(self, host: str, port: int) -> None:
        from arcade.operations.server import CappedServer  # Only now, as it installs a reactor.

        server = CappedServer(import_string(settings.ASGI_APPLICATION), host, port, self.start)
        server.run()
        if server.abort_start:
            cause, advice = server.cannot_listen.strerror, "Choose another --host or --port."
            raise CommandError(f"Cannot listen on {host}:{port}: {cause}. {advice}")

    def start(self) -> None:
        pool_connections()
        if not settings.REDIS_URL:
            for queue in workers.QUEUES:
                workers.start_worker(queue)
            workers.start_schedule()
        Thread(target=pulse.keep, name="pulse", daemon=True).start()
        if connection.vendor == "sqlite":
            Thread(target=start_up.stop_if_database_goes, name="watch", daemon=True).start()
        self.stdout.write("\n".join(summary()))  # Which loads the views, too.
        # Under a full night's load, a full collection stopped every move for 150 to 200 ms, every
        # other second. With this and `cli`'s thresholds it takes under 30 ms, and a batch's objects
        # die uncollected.
        gc.freeze()
        # A move hands the interpreter over some 30 times, and each time a busy thread may keep it
        # for this long. At Python's own 5 ms, a few slow pages at once would stall every move.
        sys.setswitchinterval(0.0005)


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
