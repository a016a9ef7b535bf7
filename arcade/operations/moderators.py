"""The ready-made group for staff who look after players, and not after the site."""

from typing import Any

from django.contrib.auth.models import Group, Permission

NAME = "Moderators"
POWERS = {
    "accounts.player": "view change delete",
    "accounts.hiddenplayer": "view add change delete",
    "leaderboards.result": "view change",
    "leaderboards.rivalry": "view",
    "heats.night": "view change",
    "heats.member": "view change",
    "heats.finish": "view change",
    "duels.duel": "view",
    "review.likemaster": "view",
    "agents.token": "view delete",
    "agents.avatar": "view delete",
    "agents.claim": "view delete",
    "solo2048.game": "view delete",
    "blocks.builder": "view change",
    "blocks.chatline": "view delete",
    "blocks.sign": "view delete",
    "blocks.statusupdate": "view delete",
}


def make_group(**kwargs: Any) -> None:
    """A group of this name is the host's to edit, so no upgrade gives it more power."""
    group, is_new = Group.objects.get_or_create(name=NAME)
    for subject, verbs in POWERS.items() if is_new else ():
        app, model = subject.split(".")
        names = [f"{verb}_{model}" for verb in verbs.split()]
        group.permissions.add(
            *Permission.objects.filter(content_type__app_label=app, codename__in=names)
        )


def make_way_for_a_dump(instance: Group, raw: bool, **kwargs: Any) -> None:
    """`loaddata` follows `migrate`, and may bring the same group under another key."""
    if raw and instance.name == NAME:
        Group.objects.filter(name=NAME).exclude(pk=instance.pk).delete()
