"""Hiding and banning, neither of which ends with the account's erasure."""

from django.db import transaction
from django.utils.translation import gettext as _

from arcade.accounts.models import HiddenPlayer, MarkKey, Player, Sanction
from arcade.base.errors import NotFound


def lock(player: Player) -> Player:
    """The player as they are now. This comes after duels' locks, and before any board's."""
    if locked := Player.objects.select_for_update(no_key=True).filter(pk=player.pk).first():
        return locked
    raise NotFound(_("That account has been erased."))


def lock_each(*players: Player | None) -> None:
    """By key, so that two who ask for each other at once cannot deadlock."""
    for player in sorted(filter(None, players), key=lambda each: each.pk):
        lock(player)


@transaction.atomic
def hide(player: Player, reason: str) -> None:
    HiddenPlayer.objects.update_or_create(player=lock(player), defaults={"reason": reason})


@transaction.atomic
def unhide(player: Player) -> None:
    HiddenPlayer.objects.filter(player=lock(player)).delete()


@transaction.atomic
def ban(player: Player, *, lifted: bool = False) -> None:
    player = lock(player)
    player.is_active = lifted
    player.save(update_fields=["is_active"])


def remember(player: Player) -> None:
    """Before erasure. A guest has no id to come back with."""
    state = {"is_hidden": hasattr(player, "hidden"), "is_banned": not player.is_active}
    if any(state.values()) and not player.is_guest:
        Sanction.objects.update_or_create(mark=mark_of(player.username), defaults=state)


def is_remembered(username: str) -> bool:
    return Sanction.objects.filter(mark=mark_of(username)).exists()


def restore(player: Player) -> None:
    """To an account that was just made, where staff can lift it as any other."""
    if not (sanction := Sanction.objects.filter(mark=mark_of(player.username)).first()):
        return
    if sanction.is_hidden:
        HiddenPlayer.objects.create(player=player, reason="Hidden before an erasure")
    if sanction.is_banned:
        player.is_active = False
        player.save(update_fields=["is_active"])
    sanction.delete()


def mark_of(username: str) -> str:
    """Knows an account again after its erasure. A person's username holds their Discord id."""
    return MarkKey.mark("sanction", username.lower())
