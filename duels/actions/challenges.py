"""Challenges between friends: making, accepting and declining them, and rematches."""

from contextlib import suppress
from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from arcade.accounts import blocking, sanctions
from arcade.accounts.models import Player
from arcade.base.errors import Forbidden, NotFound
from duels.actions.seating import seat_player
from duels.actions.settling import CHALLENGE_LIFETIME, settle
from duels.actions.starting import start_duel
from duels.errors import CannotJoin, SeatTaken
from duels.game.record.manifest import Opponent
from duels.game.rules.formats import Format
from duels.game.rules.match import Status
from duels.models import Duel, Visibility
from duels.storage.saving import lock_duel


def challenge(
    player: Player, rival: Player, format_: Format, visibility: Visibility = Visibility.PRIVATE
) -> Duel:
    """Asking twice gives the same challenge, and two who challenge each other get one duel."""
    with transaction.atomic():
        sanctions.lock_each(player, rival)
        waiting = Duel.objects.between(player, rival, format_).filter(status=Status.WAITING)
        offer = waiting.first() or start_duel(
            player, Opponent.FRIEND, None, format_, invited=rival, visibility=visibility
        )
    return _take_up(offer, player)


@transaction.atomic
def decline(duel_id: UUID, player: Player | None) -> None:
    duel = lock_duel(duel_id)
    if not player or player.pk != duel.invited_id:
        raise NotFound(_("There is no such challenge to you."))
    if duel.match.has_two_players:
        raise CannotJoin(_("You have already accepted this challenge."))
    if not duel.is_over:
        duel.declined = True
        duel.scribe.leave(0, Status.EXPIRED)
        settle(duel)


def block(player: Player, other: Player) -> None:
    """Those of theirs that wait are declined."""
    with transaction.atomic():
        blocking.add(sanctions.lock(player), other)
    for waiting in Duel.objects.of(other).filter(invited=player, status=Status.WAITING):
        with suppress(CannotJoin):
            decline(waiting.id, player)


@transaction.atomic
def join(duel_id: UUID, player: Player, invite: str) -> Duel:
    duel = lock_duel(duel_id)
    if duel.seat_of(player) == 1:
        return duel
    if duel.seat_of(player) == 0:
        raise CannotJoin(_("This is your own challenge. Send its link to a friend."))
    if not is_invited(duel, player, invite):
        raise NotFound(_("There is no such challenge. Check that its link is whole."))
    check_seat_is_free(duel)
    if duel.by_name and duel.invited_id != player.pk:
        raise Forbidden(_("This challenge is for someone else."))
    # They may have sent the link days ago, and cannot know to come back within a turn.
    duel.deadlines[0] = timezone.now() + CHALLENGE_LIFETIME
    return seat_player(duel, player)


def is_invited(duel: Duel, player: Player | None, invite: str) -> bool:
    named = player is not None and player.pk == duel.invited_id
    has_link = constant_time_compare(invite.strip().encode(errors="replace"), duel.invite)
    return bool(duel.invite) and (named or has_link)


def check_seat_is_free(duel: Duel) -> None:
    if duel.match.has_two_players:
        raise SeatTaken
    if duel.status != Status.WAITING:
        raise CannotJoin(_("This challenge was withdrawn, or has expired."))


def offer_or_accept(duel_id: UUID, player: Player, seen_offer: UUID | None) -> Duel:
    """The first to ask for a rematch offers, and the second accepts. One who means to accept
    `seen_offer` makes none of their own if it has gone."""
    with transaction.atomic():
        duel = lock_duel(duel_id)
        rival = duel.rival_of(duel.own_seat(player))
        if duel.has_lost_a_friend:
            raise CannotJoin(_("They have deleted their account, so there can be no rematch."))
        sanctions.lock_each(player, rival)  # They may be asking from the pages of different duels.
        if not (offer := duel.open_rematch()) and seen_offer:
            raise CannotJoin(_("That rematch was withdrawn, or is over. You can offer another."))
        if not offer:
            settle(duel)  # Tells the rival's page.
            offer = start_duel(player, Opponent.FRIEND, None, duel.format, invited=rival)
    return _take_up(offer, player)


def _take_up(offer: Duel, player: Player) -> Duel:
    """An offer is found under the players' locks, and so is joined in a later transaction."""
    return offer if offer.seat_of(player) is not None else join(offer.id, player, "")
