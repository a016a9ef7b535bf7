from typing import Any

from django.core.management.base import BaseCommand
from tqdm import tqdm

from arcade.accounts.models import Player
from leaderboards import ratings
from leaderboards.models import Pool, RatedDuel


class Command(BaseCommand):
    help = "Work every rating out afresh from the ledger. It is safe while people play."

    def handle(self, **options: Any) -> None:
        players = Player.objects.filter(pk__in=RatedDuel.objects.values("player"))
        changed = sum(map(ratings.rebuild, tqdm(players, unit=" players", disable=None)))
        for pool in Pool.Name:
            ratings.rebuild_tally(pool)
        self.stdout.write(f"Ratings rebuilt: {len(players):,}. Of those, changed: {changed:,}.")
