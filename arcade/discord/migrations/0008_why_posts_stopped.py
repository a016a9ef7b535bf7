import re

from django.apps.registry import Apps
from django.db import migrations, models

SENTENCE = re.compile(
    r"The bot (may not post in|cannot find) (its thread in )?(?:#(.{1,100})|an unnamed channel)\."
)


def to_codes(apps: Apps, schema_editor: object) -> None:
    servers = apps.get_model("communities", "Server").objects
    for key, said in list(
        servers.exclude(posts_stopped_by="").values_list("pk", "posts_stopped_by")
    ):
        if found := SENTENCE.fullmatch(said):
            cause, thread, name = found.groups("")
            code = ("gone" if cause == "cannot find" else "barred") + (thread and "_thread")
            servers.filter(pk=key).update(posts_stopped_by=code, posts_stopped_in=name)


class Migration(migrations.Migration):
    dependencies = [("communities", "0007_post_digest")]

    operations = [
        migrations.AddField(
            "server", "posts_stopped_in", models.CharField(blank=True, max_length=100)
        ),
        migrations.RunPython(to_codes, migrations.RunPython.noop),
    ]
