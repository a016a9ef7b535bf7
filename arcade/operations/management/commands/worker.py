import time
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from arcade import workers


class Command(BaseCommand):
    help = "Run background work from Redis. Without REDIS_URL, `serve` does this itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "roles",
            nargs="*",
            metavar="ROLE",
            help=f"any of {', '.join(workers.QUEUES)} (all by default), or beat for the schedule",
        )

    def handle(self, *args: Any, roles: list[str], **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("Set REDIS_URL. Without it, `serve` runs the workers itself.")
        if unknown := set(roles) - {*workers.QUEUES, "beat"}:
            raise CommandError(f"No such role: {', '.join(sorted(unknown))}.")
        roles = roles or list(workers.QUEUES)
        threads = [
            workers.start_schedule() if role == "beat" else workers.start_worker(role)
            for role in roles
        ]
        self.stdout.write(f"Working on: {', '.join(roles)}")
        while all(thread.is_alive() for thread in threads):
            time.sleep(1)
        raise CommandError("A worker thread stopped.")
