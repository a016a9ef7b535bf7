from datetime import datetime, timedelta
from typing import Any

from django.db import migrations
from django.db.models import Q

MORE = {"picked": timedelta(days=29), "invited": timedelta(days=6)}  # Each had one day.


def wait_longer(apps: Any, schema_editor: Any) -> None:
    """For a player's next move against a machine, and for a challenge's answer."""
    unfinished = apps.get_model("duels", "Duel").objects.filter(ended_at=None)
    for duel in unfinished.filter(Q(kind="picked") | Q(kind="invited", status="waiting")):
        if due := duel.state["deadlines"][0]:
            before = datetime.fromisoformat(due)
            after = before + MORE[duel.kind]
            duel.state["deadlines"][0] = after.isoformat()
            if duel.expires_at == before:  # Or else a Summit's clock runs out first.
                duel.expires_at = after
            duel.save(update_fields=["state", "expires_at"])


class Migration(migrations.Migration):
    dependencies = [("duels", "0020_counted_games")]

    operations = [migrations.RunPython(wait_longer, migrations.RunPython.noop)]
