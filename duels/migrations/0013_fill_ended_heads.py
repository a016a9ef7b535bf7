import json
from typing import Any

from django.db import migrations

from duels.game.record.packing import Packed  # Its version 1 reads the same for ever.


def fill_ended_heads(apps: Any, schema_editor: Any) -> None:
    """Duels that ended under 0.1.0. Only verification and publication follow the end."""
    duels, events, parts = (
        apps.get_model("duels", name).objects for name in ("Duel", "Event", "PackedPart")
    )
    old = duels.filter(ended_at__isnull=False, ended_head="")
    for key, seq, head in list(old.values_list("pk", "seq", "head")):
        packed = parts.filter(duel=key).order_by("number").values_list("content", flat=True)
        lines = list(Packed(b"".join(packed)))[-3:] if packed else []
        lines += events.filter(duel=key, seq__gt=seq - 3).values_list("line", flat=True)
        ends = (event["hash"] for event in map(json.loads, lines) if event["type"] == "duel_ended")
        duels.filter(pk=key).update(ended_head=next(ends, head))


class Migration(migrations.Migration):
    dependencies = [("duels", "0012_listing_declined")]

    operations = [migrations.RunPython(fill_ended_heads)]
