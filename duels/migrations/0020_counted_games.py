from typing import Any

from django.db import migrations, models

LADDERS = [(name, name.title()) for name in ("ranked", "practice", "daily", "night", "endless")]


class Widen(migrations.AlterField):
    """SQLite's whole numbers have no width, and it would copy each table to alter it."""

    def database_forwards(self, app_label: str, schema_editor: Any, *states: Any) -> None:
        if schema_editor.connection.vendor != "sqlite":
            super().database_forwards(app_label, schema_editor, *states)


class Migration(migrations.Migration):
    dependencies = [("duels", "0019_kinds")]

    operations = [
        migrations.AlterField(
            "duel", "ladder", models.CharField(blank=True, choices=LADDERS, max_length=8)
        ),
        Widen("duel", "move_cap", models.PositiveIntegerField()),
        Widen("seat", "moves", models.PositiveIntegerField(null=True)),
        Widen("event", "round", models.PositiveIntegerField(null=True)),
        migrations.AddField("seat", "in_counted_game", models.BooleanField(default=False)),
        migrations.AddIndex(
            "seat",
            models.Index("player", condition=models.Q(in_counted_game=True), name="seat_counted"),
        ),
    ]
