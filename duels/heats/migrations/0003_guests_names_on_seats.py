from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery


def name_seats(apps: Any, schema_editor: Any) -> None:
    named = apps.get_model("heats", "Member").objects.exclude(guest_name="")
    theirs = named.filter(player=OuterRef("player"), night__heats__duels=OuterRef("duel"))
    seats = apps.get_model("duels", "Seat").objects.filter(duel__ladder="night")
    known = seats.alias(name=Subquery(theirs.values("guest_name"))).filter(name__isnull=False)
    known.update(alias=Subquery(theirs.values("guest_name")))


class Migration(migrations.Migration):
    dependencies = [("heats", "0002_struck_results"), ("duels", "0014_verdicts")]

    operations = [migrations.RunPython(name_seats)]
