"""Who may be shown. Every list, board, picture and message asks here.

A hidden player is listed nowhere, but what they made still opens by its address. A banned one is
listed nowhere either, and has no pages.
"""

from django.db.models import Q
from django.utils.translation import gettext as _

from arcade.accounts.models import HiddenPlayer, Player


def withheld(field: str) -> Q:
    """Rows whose `field` is a hidden or banned player. Rows where it is nobody do not match."""
    return Q(**{f"{field}__is_active": False}) | Q(**{f"{field}__hidden__isnull": False})


def is_withheld(player: Player) -> bool:
    return not player.is_active or hasattr(player, "hidden")


def nameless() -> Player:
    """What is shown in a place whose player has been erased."""
    return Player(name=_("A deleted player"))


def withheld_ids() -> set[int]:
    """For a sum over many rows, which a join to each one's player would slow."""
    banned = Player.objects.filter(is_active=False).values_list("pk", flat=True)
    return {*banned, *HiddenPlayer.objects.values_list("player", flat=True)}
