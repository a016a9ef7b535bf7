import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from duels.game.record import bundle, verifier


class Command(BaseCommand):
    help = "Replay a duel's bundle, with no database or network. Exits 1 if it does not hold."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, help="a bundle, downloaded from a duel's page; it may be gzipped"
        )
        parser.add_argument("--head", metavar="HASH", help="the head that the bundle must have")
        parser.add_argument("--json", action="store_true", help="print the report as JSON")

    def handle(self, *args: Any, file: Path, head: str | None, **options: Any) -> None:
        try:
            report = verifier.report(verifier.verify(bundle.load(file), head), head)
        except bundle.Invalid as error:
            refusal = {"ok": False, "error": str(error), "seq": error.seq}
            self.stdout.write(json.dumps(refusal) if options["json"] else f"Not verified. {error}")
            raise SystemExit(1) from None
        if options["json"]:
            self.stdout.write(json.dumps(report))
            return
        scores = " to ".join(map(str, report["scores"]))
        self.stdout.write(f"Verified duel {report['duel']}: {report['status']}, {scores}.")
        for line in report["checked"]:
            self.stdout.write(f"  {line}")
        for line in report["not_checked"]:
            self.stdout.write(f"  Not checked. {line}")
        self.stdout.write(f"Head: {report['head']}")
