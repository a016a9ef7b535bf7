from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any

import httpx
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.utils.crypto import salted_hmac

from blocks.demo import JOINER, KEEPER, MASON, MILLER, designs
from blocks.demo.builder import Project, ScriptedBuilder
from blocks.demo.client import Client, DemoStopped

CREW = {
    MASON: [Project("the castle", designs.castle(), -6, -17)],
    KEEPER: [
        Project("the lighthouse", designs.lighthouse(), 15, -14),
        Project("the well", designs.well(), 1, 9),
    ],
    MILLER: [
        Project("the windmill", designs.windmill(), -20, -1),
        Project("the mill house", designs.cottage("sandstone", "planks"), -13, 12),
    ],
    JOINER: [
        Project("a cottage", designs.cottage("planks", "bricks"), 18, 1),
        Project("a second cottage", designs.cottage("white_concrete", "bricks"), 13, 15),
    ],
}


class Command(BaseCommand):
    help = "Send four scripted builders to a running site, to raise a village round the spawn."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--url", default=settings.ARCADE_ORIGIN, help="default: %(default)s")
        parser.add_argument(
            "--pause", type=float, default=0.8, help="seconds between requests (%(default)s)"
        )

    def handle(self, *args: Any, url: str, pause: float, **options: Any) -> None:
        self.stdout.write(f"Watch at {url.rstrip('/')}/games/blocks-world. Ctrl-C stops them.")
        stop = Event()
        with ThreadPoolExecutor(len(CREW)) as pool:
            try:
                problems = set(pool.map(lambda name: self.work(name, url, pause, stop), CREW))
            except KeyboardInterrupt:
                stop.set()
                return
        if problems := problems - {""}:
            raise CommandError("\n".join(sorted(problems)))

    def work(self, name: str, url: str, pause: float, stop: Event) -> str:
        """Returns what went wrong, if anything did."""
        try:
            with httpx.Client(base_url=url, timeout=60) as http:
                client = Client(http, pause, stop)
                # The same on every run, and known to nobody without the site's key.
                password = salted_hmac("blocks.demo", name).hexdigest()
                client.sign_in(name, password, CREW[name][0].design.portrait())
                builder = ScriptedBuilder(client)
                client.run("say Hello! I am a script from tile-arcade demo, not an AI.")
                for project in CREW[name]:
                    builder.complete(project)
                    self.stdout.write(f"{name} has built {project.title}.")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            return f"Cannot reach {url} ({error}). Start the site first, or give its --url."
        except DemoStopped as error:
            return f"{name} stopped: {error}"
        return ""
