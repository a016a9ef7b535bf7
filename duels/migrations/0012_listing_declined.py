from typing import Any

from django.db import migrations, models


def keep_chosen_links(apps: Any, schema_editor: Any) -> None:
    """Such a duel starts private, so only its player can have made it `link`."""
    duels = apps.get_model("duels", "Duel").objects
    pending = duels.filter(ladder__in=["practice", "daily"], verified=None)
    pending.filter(visibility="link").update(listing_declined=True)


class Migration(migrations.Migration):
    dependencies = [("duels", "0011_claims_and_chosen_seeds")]

    operations = [
        migrations.AddField(
            model_name="duel", name="listing_declined", field=models.BooleanField(default=False)
        ),
        migrations.RunPython(keep_chosen_links),
    ]
