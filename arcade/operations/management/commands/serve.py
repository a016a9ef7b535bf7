from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command

from arcade import workers
from arcade.cli import add_address_arguments


class Command(BaseCommand):
    help = "Migrate the database, then serve the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_address_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        from arcade import server

        settings.ARCADE_DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
        call_command("migrate", verbosity=0, interactive=False)
        if not server.run(host, port, self.start):
            raise CommandError(f"Cannot listen on {host}:{port}. Choose another --port.")

    def start(self) -> None:
        if not settings.REDIS_URL:
            for queue in workers.QUEUES:
                workers.start_worker(queue)
            workers.start_schedule()
        self.stdout.write(f"Tile Arcade is at {settings.ARCADE_ORIGIN}")
