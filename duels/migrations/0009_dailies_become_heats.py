from datetime import UTC, datetime, time, timedelta
from typing import Any

from django.db import migrations


def copy_dailies(apps: Any, schema_editor: Any) -> None:
    daily, heat, duel = (apps.get_model("duels", name) for name in ("Daily", "Heat", "Duel"))

    def end_of(day: Any) -> datetime:
        return datetime.combine(day + timedelta(days=1), time.min, UTC)

    heats = {
        row["day"]: heat.objects.create(**row, ends_at=end_of(row["day"]))
        for row in daily.objects.order_by("day").values()
    }
    for key, day in list(duel.objects.exclude(day=None).values_list("pk", "day")):
        duel.objects.filter(pk=key).update(heat=heats.get(day), embargoed_until=end_of(day))


class Migration(migrations.Migration):
    dependencies = [("duels", "0008_heats")]

    operations = [migrations.RunPython(copy_dailies)]
