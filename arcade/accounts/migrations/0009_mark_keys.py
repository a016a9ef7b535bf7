from hashlib import sha256

from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.utils import timezone
from django.utils.crypto import salted_hmac


def keep_keys(apps: Apps, schema_editor: object) -> None:
    for salt in ("sanction", f"daily {timezone.now().date()}"):
        key = sha256(f"{salt}{settings.SECRET_KEY}".encode()).hexdigest()
        apps.get_model("accounts.MarkKey").objects.create(salt=salt, key=key)


def mark_the_living_again(apps: Apps, schema_editor: object) -> None:
    """Theirs may date from an earlier secret key, or be there once for each key."""
    for model, owner, subject in (
        ("accounts.Block", "player_id", "blocked"),
        ("communities.Exclusion", "server_id", "player"),
    ):
        rows = apps.get_model(model).objects
        living = rows.exclude(**{subject: None}).values_list("pk", owner, f"{subject}__username")
        for pk, owner_id, username in living:
            mark = salted_hmac("sanction", username.lower(), algorithm="sha256").hexdigest()
            if rows.filter(pk=pk).exists():
                rows.filter(mark=mark, **{owner: owner_id}).exclude(pk=pk).delete()
                rows.filter(pk=pk).update(mark=mark)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0008_open_to_servers"),
        ("communities", "0004_servers_own_affairs"),
    ]

    operations = [
        migrations.CreateModel(
            name="MarkKey",
            fields=[
                ("salt", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("key", models.CharField(max_length=64)),
            ],
        ),
        migrations.RunPython(keep_keys, migrations.RunPython.noop),
        migrations.RunPython(mark_the_living_again, migrations.RunPython.noop),
    ]
