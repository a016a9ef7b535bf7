from typing import Any

from django.core.management.commands import makemessages

# Only what players read is marked, so the rest is not worth reading.
IGNORED = ["assets", "benchmarks", "docs", "node_modules", "tests", "built", "vendor", "migrations"]


class Command(makemessages.Command):
    help = "Bring the .po files up to date with the words of both pages and scripts."
    # A guess at a changed sentence would only be deleted, since each is translated afresh.
    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching"]
    xgettext_options = [
        *makemessages.Command.xgettext_options,
        "--keyword=english",
        "--keyword=english_plural:1,2",
    ]

    def handle(self, *args: Any, **options: Any) -> None:
        ours = {"add_location": "file", "no_obsolete": True, "no_wrap": True}
        for domain in ("django", "djangojs"):
            super().handle(*args, **options | ours | {"domain": domain, "ignore_patterns": IGNORED})
