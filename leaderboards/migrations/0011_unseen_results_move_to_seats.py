from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef


def move_to_seats(apps: Any, schema_editor: Any) -> None:
    """Only rated results waited on home pages, so every other has been seen."""
    lines = apps.get_model("leaderboards", "RatedDuel").objects
    unseen = lines.filter(seen=False, refunded=False, duel__isnull=False)
    waits = Exists(unseen.filter(duel=OuterRef("duel"), player=OuterRef("player")))
    seats = apps.get_model("duels", "Seat").objects
    seats.filter(~waits, duel__ended_at__isnull=False).update(seen=True)
    unseen.update(seen=True)


class Migration(migrations.Migration):
    dependencies = [("leaderboards", "0010_seen_until_refunded"), ("duels", "0014_verdicts")]

    operations = [migrations.RunPython(move_to_seats)]
