from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.db import migrations, models
from django.utils import timezone


def refund_as_now(apps: Any, schema_editor: Any) -> None:
    """A ban now refunds too, and a refund no longer widens a deviation. A sweep does the sums."""
    ratings, lines = (apps.get_model("leaderboards", n).objects for n in ("Rating", "RatedDuel"))
    ratings.update(value_as_played=models.F("value"))
    recent = lines.filter(outcome="loss", rated_at__gt=timezone.now() - timedelta(days=30))
    recent.filter(rival__is_active=False, refunded=False).update(refunded=True, seen=False)
    refunded = lines.filter(refunded=True).values("player")
    ratings.filter(player__in=refunded).update(pending_rebuild=uuid4())


class Migration(migrations.Migration):
    dependencies = [("leaderboards", "0007_night_ladder")]

    operations = [
        migrations.AddField(
            model_name="rating", name="value_as_played", field=models.FloatField(default=1500)
        ),
        migrations.AddField(
            model_name="rating", name="pending_rebuild", field=models.UUIDField(null=True)
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(
                models.F("player"),
                condition=models.Q(("pending_rebuild__isnull", False)),
                name="ratings_to_rebuild",
            ),
        ),
        migrations.RunPython(refund_as_now),
    ]
