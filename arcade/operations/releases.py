"""Which release a database belongs to. An older one would misread it, so it must refuse."""

from collections.abc import Collection
from importlib.metadata import version
from typing import Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from packaging.version import Version

from arcade.operations.models import Release

THIS = version("tile-arcade")
FIRST_MIGRATION = ("accounts", "0001_initial")

Migrations = Collection[tuple[str, str]]


def note(**kwargs: Any) -> None:
    """After each `migrate`."""
    if _can_be_noted():
        Release.objects.update_or_create(pk=1, defaults={"name": THIS})


def noted() -> str | None:
    """Releases up to 0.3.0 noted none."""
    return Release.objects.values_list("name", flat=True).first() if _can_be_noted() else None


def _can_be_noted() -> bool:
    return Release._meta.db_table in connection.introspection.table_names()


def applied_migrations() -> Migrations:
    return MigrationRecorder(connection).applied_migrations().keys()


def why_unusable(applied: Migrations, release: str | None) -> str | None:
    """The rest of a sentence about the database or the backup that has these."""
    unknown = {*applied} - {*MigrationLoader(None).disk_migrations}
    if unknown and FIRST_MIGRATION not in applied:
        return "belongs to another program, and not to Tile Arcade."
    upgrade = "Upgrade first, by `git pull` and then `make live` or `docker compose build`."
    if release and Version(release) > Version(THIS):
        return f"needs Tile Arcade {release} or newer, and this is {THIS}. {upgrade}"
    if unknown:
        migration = ".".join(max(unknown))
        return f"needs a later Tile Arcade than this {THIS}: one that has {migration}. {upgrade}"
    return None
