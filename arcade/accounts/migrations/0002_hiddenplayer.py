from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models


def keep_permissions_and_history(apps: Apps, schema_editor: object) -> None:
    types = apps.get_model("contenttypes", "ContentType").objects
    types.filter(app_label="leaderboards", model="hiddenplayer").update(app_label="accounts")


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
        ("leaderboards", "0002_hidden_players_move_to_accounts"),
    ]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    "HiddenPlayer",
                    [
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True,
                                primary_key=True,
                                serialize=False,
                                verbose_name="ID",
                            ),
                        ),
                        ("reason", models.CharField(max_length=200)),
                        ("hidden_at", models.DateTimeField(auto_now_add=True)),
                        (
                            "player",
                            models.OneToOneField(
                                settings.AUTH_USER_MODEL, models.CASCADE, related_name="hidden"
                            ),
                        ),
                    ],
                )
            ]
        ),
        migrations.RunPython(keep_permissions_and_history),
    ]
