import json
from datetime import timedelta
from typing import Any

from django.db import migrations
from django.utils import timezone

from duels.game.record import chain  # Its schema 1 reads the same for ever.

LONG_AGO = timedelta(minutes=1)
LEVELS = {
    **{"easy": 1225, "casual": 1353, "normal": 1500, "skilled": 1649},
    **{"hard": 1812, "harder": 1972, "expert": 2101, "master": 2165},
}


def seat_the_engine(apps: Any, schema_editor: Any) -> None:
    """A sweep then finds that its moves are overdue."""
    for run in apps.get_model("pairing", "OpenRun").objects.select_related("duel"):
        duel, now = run.duel, timezone.now()
        level = min(LEVELS, key=lambda name: abs(LEVELS[name] - run.rating))
        event = chain.seal(
            str(duel.pk),
            duel.seq + 1,
            chain.EventType.SEAT_TAKEN,
            {"seat": 1, "source": "engine", "level": level, "policy": "network-v1"},
            parent_seq=1,
            prev_hash=duel.head,
            at=now,
        )
        duel.seq, duel.head = event["seq"], event["hash"]
        duel.state["seats"][1] |= {"source": "engine", "last_seq": duel.seq}
        duel.machine, duel.machine_due_at = "engine", duel.started_at - LONG_AGO
        duel.save()
        duel.events.create(seq=duel.seq, seat=1, line=json.dumps(event, separators=(",", ":")))
        duel.seats.create(number=1, source="engine", level=level)


class Migration(migrations.Migration):
    dependencies = [("pairing", "0001_initial"), ("duels", "0014_verdicts")]

    operations = [migrations.RunPython(seat_the_engine)]
