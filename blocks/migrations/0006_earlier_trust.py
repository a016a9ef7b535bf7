from django.apps.registry import Apps
from django.db import migrations


def carry_trust_over(apps: Apps, schema_editor: object) -> None:
    """A notice with no item told of trust. And whoever is trusted may have helped already."""
    apps.get_model("blocks", "Notice").objects.filter(item="").update(kind="trust")
    builder = apps.get_model("blocks", "Builder")
    helping = builder.helpers.through
    pairs = builder.trusted.through.objects.values("from_builder_id", "to_builder_id")
    helping.objects.bulk_create((helping(**pair) for pair in pairs), batch_size=1000)


class Migration(migrations.Migration):
    dependencies = [("blocks", "0005_helpers_and_notices")]

    operations = [migrations.RunPython(carry_trust_over, migrations.RunPython.noop)]
