from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError
from django.db import transaction
from django.utils import timezone

from duels.heats import keys
from duels.models import Heat
from leaderboards.models import Result


class Command(BaseCommand):
    help = (
        "For a seed key that is lost for good. Deletes what only it could open, so that the site "
        "starts again: unfinished duels, the last day's daily duels, and the daily seeds."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--apply", action="store_true", help="delete, rather than count")

    @transaction.atomic
    def handle(self, *args: Any, apply: bool, **options: Any) -> None:
        try:
            keys.check_seed_key()
        except ImproperlyConfigured:
            pass
        else:
            raise CommandError("The seed key works, so there is nothing to abandon.")
        duels = keys.sealed_duels()
        lost = f"{duels.count()} duels and {Heat.objects.count()} seeds of dailies and game nights"
        if not apply:
            self.stdout.write(f"With --apply, this would delete {lost}.")
            return
        Result.objects.filter(duel__in=duels).delete()
        duels.delete()
        Heat.objects.filter(ends_at__gt=timezone.now()).delete()
        Heat.objects.update(sealed_seed="")  # Those that are over keep their standings.
        self.stdout.write(f"Deleted {lost}.")
