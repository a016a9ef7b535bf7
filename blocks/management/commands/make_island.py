from typing import Any

from django.core.management import BaseCommand

from blocks import storage


class Command(BaseCommand):
    help = "Generate the Blocks World island, unless there is one. The first visit would do it too."

    def handle(self, *args: Any, **options: Any) -> None:
        storage.island()
