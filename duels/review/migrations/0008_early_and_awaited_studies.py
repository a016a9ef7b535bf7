from django.apps.registry import Apps
from django.db import migrations, models
from django.utils import timezone

import duels.review.fields


def lift_embargoes(apps: Apps, schema_editor: object) -> None:
    """A heat's studies were not due until it had ended."""
    now = timezone.now()
    apps.get_model("review", "Study").objects.filter(coach_due_at__gt=now).update(coach_due_at=now)


class Migration(migrations.Migration):
    dependencies = [("review", "0007_studies_in_one_shape")]

    operations = [
        migrations.AddField("study", "awaited_since", models.DateTimeField(null=True)),
        migrations.AddField(
            "study", "early_opinion", duels.review.fields.CompressedJSONField(null=True)
        ),
        migrations.RunPython(lift_embargoes, migrations.RunPython.noop),
    ]
