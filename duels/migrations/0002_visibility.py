from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import Q


def choose_visibility(apps: Apps, schema_editor: object) -> None:
    duels = apps.get_model("duels", "Duel").objects
    on_board = duels.filter(Q(ladder="ranked") | Q(published=True))
    on_board.exclude(ladder="practice", player0__lists_practice=False).update(visibility="listed")
    duels.filter(shared=True, visibility="private").update(visibility="link")


class Migration(migrations.Migration):
    dependencies = [("duels", "0001_initial")]

    operations = [
        migrations.AddField(
            "Duel",
            "visibility",
            models.CharField(
                choices=[("private", "Private"), ("link", "Link"), ("listed", "Listed")],
                default="private",
                max_length=7,
            ),
        ),
        migrations.RunPython(choose_visibility),
        migrations.RemoveField("Duel", "shared"),
        migrations.RemoveField("Duel", "rematch"),
    ]
