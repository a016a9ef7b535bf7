from django.db import migrations, models

from duels.models.choices import Freeze, KindField

SPLIT = "CASE WHEN day IS NULL THEN 'night' ELSE 'daily' END WHERE kind = 'heat'"


class Migration(migrations.Migration):
    dependencies = [("duels", "0018_fill_challenges_and_retries")]

    operations = [
        migrations.AddField(
            "seat", "frozen_by", models.CharField(blank=True, choices=Freeze, max_length=7)
        ),
        migrations.RenameField("duel", "met", "kind"),
        migrations.RunSQL(  # The column is as it was, but SQLite would copy the table to alter it.
            f"UPDATE duels_duel SET kind = {SPLIT}",
            state_operations=[migrations.AlterField("duel", "kind", KindField(max_length=7))],
        ),
    ]
