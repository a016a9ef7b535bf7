from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("duels", "0005_drop_seat_columns")]

    operations = [
        migrations.CreateModel(
            "PackedPart",
            [
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "duel_id",
                        "number",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "duel",
                    models.ForeignKey(
                        "duels.duel", models.CASCADE, related_name="+", db_index=False
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.AddField("Duel", "packed", models.BooleanField(blank=True, null=True)),
        migrations.AddIndex(
            "Duel",
            models.Index(
                "ended_at", condition=models.Q(packed=None, verified=True), name="duel_to_pack"
            ),
        ),
    ]
