"""A player's own defence against someone who keeps challenging them."""

from django.utils.translation import gettext as _

from arcade.accounts.models import Block, Player
from arcade.accounts.sanctions import mark_of
from arcade.base.errors import Forbidden

MOST_BLOCKED = 200


def block_on(player: Player, other: Player) -> Block | None:
    return player.blocks.filter(mark=mark_of(other.username)).first()


def add(player: Player, other: Player) -> None:
    if player == other:
        raise Forbidden(_("Choose someone else to block."))
    if player.blocks.count() >= MOST_BLOCKED:
        raise Forbidden(
            _("You can block %(most)s players. Unblock one on your profile.")
            % {"most": MOST_BLOCKED}
        )
    player.blocks.get_or_create(mark=mark_of(other.username), defaults={"blocked": other})


def check_may_challenge(player: Player, rival: Player) -> None:
    if block_on(rival, player):
        raise Forbidden(_("They are not taking challenges from you."))


def hand_over(guest: Player, player: Player) -> None:
    """Or signing in would shake off the blocks on a guest."""
    mark = mark_of(player.username)
    known = Block.objects.filter(mark=mark).values("player")
    on_guest = Block.objects.filter(blocked=guest).exclude(player__in=known).exclude(player=player)
    on_guest.update(blocked=player, mark=mark)
    guest.blocks.exclude(mark__in=player.blocks.values("mark")).exclude(mark=mark).update(
        player=player
    )
