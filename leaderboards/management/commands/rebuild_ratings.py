from typing import Any

from django.core.management.base import BaseCommand
from tqdm import tqdm

from arcade.accounts.models import Player
from leaderboards.models import Pool, RatedDuel
from leaderboards.ratings import ledger


class Command(BaseCommand):
    help = "Work every rating out afresh from the ledger. It is safe while people play."

    def handle(self, **options: Any) -> None:
        players = Player.objects.filter(pk__in=RatedDuel.objects.values("player"))
        changed = sum(map(ledger.rebuild, tqdm(players, unit=" players", disable=None)))
        for pool in Pool.Name:
            ledger.rebuild_tally(pool)
        self.stdout.write(f"Ratings rebuilt: {len(players):,}. Of those, changed: {changed:,}.")
