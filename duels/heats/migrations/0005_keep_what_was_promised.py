from datetime import timedelta

from django.apps.registry import Apps
from django.db import migrations
from django.utils import timezone


def keep_8192(apps: Apps, schema_editor: object) -> None:
    """For the nights that have been announced, and for today's daily."""
    apps.get_model("heats", "Night").objects.update(goal=8192)
    if apps.get_model("duels", "Heat").objects.exclude(day=None).exists():
        tomorrow = timezone.now().date() + timedelta(days=1)
        options = apps.get_model("accounts", "SiteOptions").objects
        options.update_or_create(pk=1, defaults={"week_of_peaks_from": tomorrow})


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_week_of_peaks"),
        ("duels", "0015_guided"),
        ("heats", "0004_nights_climb"),
    ]

    operations = [migrations.RunPython(keep_8192, migrations.RunPython.noop)]
