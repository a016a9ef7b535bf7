import asyncio
import json
from argparse import ArgumentParser
from typing import Any

import httpx
from django.conf import settings
from django.core.management import BaseCommand, CommandError

from arcade.operations import load

MOST_PLAYERS = 1000
LONGEST_SECONDS = 3600


class Command(BaseCommand):
    help = (
        "Play real duels, as guests, against a running site of your "
        "own. The duels stay in its database until retention removes them."
    )
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--url", help="the site's address; ARCADE_ORIGIN by default")
        parser.add_argument("--players", type=int, default=20)
        parser.add_argument("--seconds", type=int, default=20)
        parser.add_argument(
            "--pace",
            type=int,
            choices=range(1, 11),
            default=load.MOVES_A_SECOND,
            metavar="N",
            help="each player's moves a second, up to 10",
        )
        parser.add_argument("--opponent", choices=["engine", "jev"], default="engine")
        parser.add_argument("--level", default="normal")
        parser.add_argument("--json", action="store_true", help="print the figures as JSON")

    def handle(self, *args: Any, players: int, seconds: int, **options: Any) -> None:
        if not (1 <= players <= MOST_PLAYERS and 1 <= seconds <= LONGEST_SECONDS):
            raise CommandError(
                f"Use 1 to {MOST_PLAYERS} players, for 1 to {LONGEST_SECONDS} seconds."
            )
        url = (options["url"] or settings.ARCADE_ORIGIN).strip().rstrip("/")
        terms = {"opponent": options["opponent"], "level": options["level"]}
        tally = load.Tally(pace=options["pace"])
        try:
            asyncio.run(load.run(url, players, seconds, terms, tally))
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise CommandError(f"No Tile Arcade answers at {url}: {error!r}") from None
        except load.Refused as error:
            raise CommandError(f"The site refused a duel. {error}") from None

        figures = tally.summary()
        if options["json"]:
            self.stdout.write(json.dumps(figures))
        else:
            self.stdout.write(
                "{moves:,} moves in {duels} duels: {moves_a_second} a second, "
                "median {median_ms} ms, p99 {p99_ms} ms.".format(**figures)
            )
        if figures["errors"]:
            raise CommandError(f"Players met errors: {figures['errors']}")
