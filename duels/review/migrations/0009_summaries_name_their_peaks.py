from django.apps.registry import Apps
from django.db import migrations


def fill_in(apps: Apps, schema_editor: object) -> None:
    """There was one peak, and no guide."""
    studies = apps.get_model("review", "Study").objects
    for key in list(studies.exclude(story=None).values_list("pk", flat=True)):
        study = studies.filter(pk=key)
        story = study.values_list("story", flat=True).get()
        goal = 8192 if story["summary"]["format"] == "summit" else None
        story["summary"] = {"goal": goal, "guided": False} | story["summary"]
        study.update(story=story)


class Migration(migrations.Migration):
    dependencies = [("review", "0008_early_and_awaited_studies")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
