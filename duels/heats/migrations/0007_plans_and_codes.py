from django.apps.registry import Apps
from django.db import migrations
from django.db.models import F

from duels.heats.models.nights import new_code


def fill_in(apps: Apps, schema_editor: object) -> None:
    """A new column's default is drawn once, so every night has the same code."""
    nights = apps.get_model("heats", "Night").objects
    nights.update(planned_at=F("starts_at"), planned_heats=F("heat_count"))
    for key in list(nights.values_list("pk", flat=True)):
        while nights.filter(code=(code := new_code())).exists():
            pass
        nights.filter(pk=key).update(code=code)


class Migration(migrations.Migration):
    dependencies = [("heats", "0006_weekly_nights_and_fair_play")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
