import getpass
from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.template.defaultfilters import filesizeformat

from arcade.base.errors import Refusal
from arcade.operations import erasure, retention
from arcade.operations.models import MOST_DAYS, RetentionRun


class Command(BaseCommand):
    help = "Apply the retention policy, or erase an account. Without --apply, it only counts."

    def add_arguments(self, parser: ArgumentParser) -> None:
        scope = parser.add_mutually_exclusive_group()
        scope.add_argument(
            "--guest-days",
            type=int,
            metavar="N",
            help="in place of the policy: only guests' duels, and idle guests, older than N days",
        )
        scope.add_argument("--delete-user", metavar="ID", help="a Discord id, or an agent's name")
        parser.add_argument("--confirm", metavar="ID", default="", help="the same id again")
        parser.add_argument("--apply", action="store_true", help="delete, rather than count")

    def handle(self, *args: Any, guest_days: int | None, apply: bool, **options: Any) -> None:
        by = f"{getpass.getuser()}, in a shell"
        if options["delete_user"] is not None:
            return self.erase(options["delete_user"], options["confirm"], apply, by)
        if options["confirm"]:
            raise CommandError("--confirm goes with --delete-user.")
        if guest_days is None:
            return self.retain(retention.days_of(retention.current_policy()), apply, by)
        if not 0 <= guest_days <= MOST_DAYS:
            raise CommandError(f"--guest-days takes 0 to {MOST_DAYS}.")
        return self.retain({"guest_duels": guest_days, "idle_guests": guest_days}, apply, by)

    def retain(self, days: dict[str, int], apply: bool, by: str) -> None:
        if not apply:
            for found in retention.preview(days):
                if found.days is not None:
                    self.stdout.write(
                        f"{found.label} older than {found.days} days: {found.count:,}, "
                        f"about {filesizeformat(found.size)}"
                    )
            self.stdout.write("This was a dry run. Add --apply to delete them.")
            return
        run = RetentionRun.objects.create(started_by=by, days=days)
        try:
            retention.work(run.pk)
        except KeyboardInterrupt:
            retention.stop(RetentionRun.objects.filter(pk=run.pk))
        run.refresh_from_db()
        self.stdout.write(f"{run.get_status_display()}. Deleted: {retention.describe(run)}.")

    def erase(self, typed_id: str, confirmation: str, apply: bool, by: str) -> None:
        if (player := erasure.find(typed_id)) is None:
            raise CommandError(f"No account has the Discord id or the name {typed_id!r}.")
        account = f"{player.name!r} ({erasure.summary(player)})"
        if not apply:
            self.stdout.write(f"This was a dry run. --confirm ID --apply would erase {account}.")
            return
        try:
            run = erasure.erase(player, confirmation, by=by)
        except Refusal as refusal:
            raise CommandError(f"{refusal.message} Give the id again with --confirm.") from None
        retention.work(run.pk)
        self.stdout.write(f"Erased {account}.")
