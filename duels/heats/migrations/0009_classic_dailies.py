from django.apps.registry import Apps
from django.db import migrations


def make_finishes(apps: Apps, schema_editor: object) -> None:
    """Of the results that 0.1.0's dailies have on score boards."""
    finishes = apps.get_model("heats", "Finish").objects
    finishes.filter(player=None, member=None).delete()  # Nobody's, and never shown.
    results = apps.get_model("leaderboards", "Result").objects.filter(partition__ladder="daily")
    for result in results.select_related("duel").order_by("pk"):
        finishes.create(
            **{name: getattr(result, name) for name in ("player_id", "duel", "moves", "score")},
            heat_id=result.duel.heat_id,
            merit=result.score,
            ending=result.duel.seats.get(number=0).ending,
            struck_because=result.hidden_because,
        )
    keys = list(map(str, results.values_list("pk", flat=True)))
    log = apps.get_model("admin", "LogEntry").objects
    # Erasure could no longer find the names in these.
    log.filter(content_type__model="result", object_id__in=keys).update(
        object_repr="A daily result"
    )
    results.delete()
    apps.get_model("leaderboards", "Partition").objects.filter(ladder="daily").delete()

    by_staff = log.filter(content_type__model="member", change_message="Taken off.")
    removed = apps.get_model("heats", "Member").objects.filter(removed=True)
    removed.filter(pk__in=[entry.object_id for entry in by_staff]).update(removed_by_staff=True)


class Migration(migrations.Migration):
    dependencies = [
        ("admin", "0003_logentry_add_action_flag_choices"),
        ("duels", "0018_fill_challenges_and_retries"),
        ("heats", "0008_places_and_points"),
        ("leaderboards", "0013_unnamed_recordings"),
    ]

    operations = [migrations.RunPython(make_finishes)]
