from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Min

PAR = 135


def give_stars(apps: Apps, schema_editor: object) -> None:
    """Or those who have long made 8192 would be sent to the foot of the path."""
    summits = apps.get_model("duels", "Seat").objects.filter(
        source="person",
        player__isnull=False,
        ending="summit",
        duel__verified=True,
        duel__chosen_seed=None,
    )
    ascent = apps.get_model("learn", "Ascent")
    ascent.objects.bulk_create(
        ascent(player_id=player, goal=8192, stars=3 if fewest <= PAR else 2, furthest=100)
        for player, fewest in summits.values_list("player").annotate(Min("moves"))
    )


class Migration(migrations.Migration):
    dependencies = [("duels", "0015_guided"), ("learn", "0001_initial")]

    operations = [migrations.RunPython(give_stars, migrations.RunPython.noop)]
