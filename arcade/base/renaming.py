"""For migrations. Their old runs depend on this, so change nothing that it does."""

from functools import partial

from django.apps.registry import Apps
from django.db import migrations


def rename_model(app_label: str, old: str, new: str) -> list[migrations.operations.base.Operation]:
    """`RenameModel` keeps the content type, and so the admin's history. But it leaves permissions
    under the old name, where whoever was granted them would find them useless.

    The migration must depend on `auth`."""
    return [
        migrations.RunPython(
            partial(_rename_permissions, app_label, old.lower(), new.lower()),
            partial(_rename_permissions, app_label, new.lower(), old.lower()),
        ),
        migrations.RenameModel(old, new),
    ]


def _rename_permissions(app_label: str, old: str, new: str, apps: Apps, editor: object) -> None:
    ours = apps.get_model("auth", "Permission").objects.filter(content_type__app_label=app_label)
    for action in ("add", "change", "delete", "view"):
        ours.filter(codename=f"{action}_{old}").update(codename=f"{action}_{new}")
