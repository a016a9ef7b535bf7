from django.conf import settings
from django.db import migrations, models

MEETINGS = [("picked", "Picked"), ("invited", "Invited"), ("heat", "Heat")]


class Migration(migrations.Migration):
    dependencies = [("duels", "0002_visibility")]

    operations = [
        migrations.CreateModel(
            "Seat",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "duel",
                    models.ForeignKey(
                        "duels.Duel", models.CASCADE, related_name="seats", db_index=False
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("source", models.CharField(max_length=8)),
                (
                    "player",
                    models.ForeignKey(
                        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="seats"
                    ),
                ),
                ("level", models.CharField(max_length=6, blank=True)),
                ("attempt_day", models.DateField(null=True)),
                ("wants_listing", models.BooleanField(default=False)),
                ("ending", models.CharField(max_length=12, blank=True)),
                ("score", models.PositiveIntegerField(null=True)),
                ("moves", models.PositiveSmallIntegerField(null=True)),
                ("top_tile", models.PositiveIntegerField(null=True)),
                ("outcome", models.CharField(max_length=4, blank=True)),
            ],
            {
                "constraints": [
                    models.UniqueConstraint(
                        models.F("duel"), models.F("number"), name="one_competitor_a_seat"
                    ),
                    models.UniqueConstraint(
                        models.F("player"),
                        models.F("attempt_day"),
                        condition=~models.Q(attempt_day=None),
                        name="one_attempt_a_day",
                    ),
                ]
            },
        ),
        migrations.RenameField("Duel", "opponent", "machine"),
        migrations.AlterField("Duel", "machine", models.CharField(max_length=6, blank=True)),
        migrations.AddField(
            "Duel", "rules", models.CharField(max_length=40, default="2048-duel-v1")
        ),
        migrations.AddField(
            "Duel",
            "met",
            models.CharField(max_length=7, choices=MEETINGS, default="picked"),
            preserve_default=False,
        ),
        migrations.AddField("Duel", "expires_at", models.DateTimeField(null=True, blank=True)),
    ]
