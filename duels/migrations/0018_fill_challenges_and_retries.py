from typing import Any

from django.db import migrations
from django.utils import timezone


def mark_named_challenges(apps: Any, schema_editor: Any) -> None:
    apps.get_model("duels", "Duel").objects.exclude(invited=None).update(by_name=True)


def retry_paused_duels(apps: Any, schema_editor: Any) -> None:
    """Those whose player is done, and which nothing would have tried again."""
    done = apps.get_model("duels", "Seat").objects.filter(number=0).exclude(ending="")
    paused = apps.get_model("duels", "Duel").objects.filter(ended_at=None).exclude(pause="")
    paused.filter(resumes_at=None, pk__in=done.values("duel")).update(resumes_at=timezone.now())


class Migration(migrations.Migration):
    dependencies = [("duels", "0017_recordings_and_challenges")]

    operations = [
        migrations.RunPython(mark_named_challenges),
        migrations.RunPython(retry_paused_duels),
    ]
