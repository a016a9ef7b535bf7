from django.apps.registry import Apps
from django.db import migrations

from duels.review.fields import CompressedJSONField


def compress(apps: Apps, schema_editor: object) -> None:
    studies = apps.get_model("review", "Study").objects
    for key in list(studies.values_list("pk", flat=True)):
        study = studies.filter(pk=key)
        duel_id, story, opinion = study.values_list("duel", "old_story", "old_opinion").get()
        if duel_id and story:  # A duel's journal has these.
            del story["timeline"]["moves"], story["timeline"]["move_ms"]
        # PostgreSQL would keep what a dropped column held.
        study.update(story=story, opinion=opinion, old_story=None, old_opinion=None)


class Migration(migrations.Migration):
    dependencies = [("review", "0003_study")]

    operations = [
        migrations.RenameField("Study", "story", "old_story"),
        migrations.RenameField("Study", "opinion", "old_opinion"),
        migrations.AddField("Study", "story", CompressedJSONField(null=True)),
        migrations.AddField("Study", "opinion", CompressedJSONField(null=True)),
        migrations.RunPython(compress),
        migrations.RemoveField("Study", "old_story"),
        migrations.RemoveField("Study", "old_opinion"),
    ]
