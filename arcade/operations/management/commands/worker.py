import os
import signal
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection

from arcade.base import redis_link
from arcade.operations import start_up, workers
from duels.heats.keys import check_seed_key

NICENESS = 5  # Machines have moves in hand, so on shared cores a player's move goes first.


class Command(BaseCommand):
    help = "Run background work from Redis. Without REDIS_URL, `serve` does this itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "roles",
            nargs="*",
            metavar="ROLE",
            help=f"any of {', '.join(workers.ROLES)} (all by default), or beat for the schedule",
        )
        parser.add_argument(
            "--alive-file", type=Path, help="touched while all is well, for a health check"
        )

    def handle(self, *args: Any, roles: list[str], alive_file: Path | None, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("Set REDIS_URL. Without it, `serve` runs the workers itself.")
        if unknown := set(roles) - {*workers.ROLES, "beat"}:
            raise CommandError(f"No such role: {', '.join(sorted(unknown))}.")
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # It can be killed at any time, so just go.
        start_up.allow_many_sockets()
        start_up.use_one_heap()
        start_up.check_services()
        with start_up.using_data():
            start_up.wait_for_migrations()
            check_seed_key()
            connection.close()
            self.work(roles or list(workers.ROLES), alive_file)

    def work(self, roles: list[str], alive_file: Path | None) -> None:
        os.nice(NICENESS)
        queues = [queue for role in roles for queue in workers.ROLES.get(role, [])]
        threads = [workers.start_worker(queue) for queue in queues]
        if "beat" in roles:
            threads.append(workers.start_schedule())
        self.stdout.write(f"Working on: {', '.join(roles)}")
        while all(thread.is_alive() for thread in threads):
            if alive_file and redis_link.answers():
                alive_file.touch()
            time.sleep(5)
        raise CommandError("A worker thread stopped.")
