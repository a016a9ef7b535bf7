from django.apps.registry import Apps
from django.db import migrations


def fill_in(apps: Apps, schema_editor: object) -> None:
    """What the first coach, and a summary from before there were formats, left unsaid."""
    studies = apps.get_model("review", "Study").objects
    for key in list(studies.values_list("pk", flat=True)):
        study = studies.filter(pk=key)
        story, opinion = study.values_list("story", "opinion").get()
        if story and "format" not in story["summary"]:
            story["summary"]["format"] = "classic"
            study.update(story=story)
        reviews = filter(None, opinion["coach"] if opinion else [])
        if old := [review for review in reviews if review["version"] == "coach-v1"]:
            for review in old:
                review["missed_points"] = []
                for mistake in review["mistakes"]:
                    mistake.update(measure="survival", reason=None)
            study.update(opinion=opinion)


class Migration(migrations.Migration):
    dependencies = [("review", "0006_deck_and_climbs")]

    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
