from math import inf
from typing import Any

from django.core.management.base import BaseCommand

from duels.heats.models import Finish
from leaderboards.seasons import counting


class Command(BaseCommand):
    help = "Work the points of every night and season out afresh. It is safe while people play."

    def handle(self, **options: Any) -> None:
        counting.recount(Finish.objects.all())
        counting.catch_up(inf)
        self.stdout.write("Points rebuilt.")
