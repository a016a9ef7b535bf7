from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef, Subquery, Value
from django.db.models.functions import Coalesce, Round

NEWCOMERS_RATING = 1500.0


def rate_recordings(apps: Any, schema_editor: Any) -> None:
    """As the racer's ledger has it, or else as their players' ratings are now."""
    lines = apps.get_model("leaderboards", "RatedDuel").objects
    ratings = apps.get_model("leaderboards", "Rating").objects
    seats = apps.get_model("duels", "Seat").objects
    racer = seats.filter(duel=OuterRef(OuterRef("duel")), number=0).values("player")
    then = lines.filter(player=Subquery(racer), duel=OuterRef("duel")).values("rival_value")
    now = ratings.filter(player=OuterRef("player")).values("value")
    rating = Coalesce(Subquery(then[:1]), Subquery(now), Value(NEWCOMERS_RATING))
    seats.filter(source="recording").update(rating=Round(rating))


def close_races(apps: Any, schema_editor: Any) -> None:
    """A race that is open by its link may have been opened by the recording's player. Only a racer
    who asked for it to be listed is known to have agreed."""
    seats = apps.get_model("duels", "Seat").objects.filter(duel=OuterRef("pk"))
    apps.get_model("duels", "Duel").objects.filter(
        Exists(seats.filter(source="recording")),
        Exists(seats.filter(number=0, wants_listing=False)),
        visibility="link",
    ).update(visibility="private")


class Migration(migrations.Migration):
    dependencies = [("leaderboards", "0012_history"), ("duels", "0017_recordings_and_challenges")]

    operations = [migrations.RunPython(rate_recordings), migrations.RunPython(close_races)]
