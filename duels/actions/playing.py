"""What a player does in a duel that has begun, other than moving."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from duels.actions.settling import clear_pause, restart_turn, settle, stop_machine, wake_machine
from duels.errors import AlreadyAccepted, NotAgainstJev, NotPlaying, SeatIsFinal, Undecided
from duels.game.record.chain import EventType
from duels.game.record.manifest import Machine, Opponent, levels_of
from duels.game.rules.formats import BoardStatus
from duels.game.rules.match import Source, Status
from duels.models import Duel, DuelKind, Visibility
from duels.storage.saving import lock_duel


@transaction.atomic
def resign(duel_id: UUID, player: Player | None) -> Duel:
    """Give up the duel, withdraw a challenge that nobody has accepted, or end a counted game."""
    duel = lock_duel(duel_id)
    seat = duel.own_seat(player)
    if duel.match.seats[seat].left == Status.RESIGNED:
        return duel
    if duel.is_over or not duel.match.may_leave(seat):
        raise NotPlaying(_("Your game is over, so there is nothing to resign."))
    if not duel.scribe.flag_if_due(seat, timezone.now()):
        duel.scribe.leave(seat, Status.RESIGNED)
    return settle(duel)


@transaction.atomic
def stop(duel_id: UUID, player: Player | None) -> Duel:
    """Take the win: the board is done at its score, with its rival done and behind."""
    duel = lock_duel(duel_id)
    seat = duel.own_seat(player)
    if duel.match.status_of(seat) == BoardStatus.STOPPED:
        return duel
    if not duel.accepts_moves_from(seat):
        raise NotPlaying
    if duel.kind.counts_on == "heat":
        raise Undecided(_("You are racing many players, and your place is still open."))
    if duel.is_endless:
        raise Undecided("An endless game has no rival. Resigning ends it, and keeps its score.")
    if not duel.may_stop(seat):
        raise Undecided
    duel.scribe.stop(seat)
    return settle(duel)


@transaction.atomic
def cancel(duel_id: UUID, player: Player | None) -> Duel:
    """Withdraw a challenge. Unlike resigning, this can never lose a duel."""
    duel = lock_duel(duel_id)
    duel.own_seat(player)
    if duel.kind == DuelKind.PAIRED:
        raise SeatIsFinal
    if not duel.match.has_free_seat:
        raise AlreadyAccepted
    return duel if duel.is_over else resign(duel_id, player)


@transaction.atomic
def retry(duel_id: UUID, player: Player | None) -> Duel:
    duel = lock_duel(duel_id)
    duel.own_seat(player)
    _check_against_jev(duel)
    return resume(duel, by="player") if duel.pause else duel


def resume(duel: Duel, *, by: str) -> Duel:
    duel.scribe.note(EventType.SEAT_RESUMED, {"seat": 1, "by": by})
    clear_pause(duel)
    restart_turn(duel, 0)
    wake_machine(duel)  # Even with moves in hand, so that the player learns whether it worked.
    return settle(duel)


@transaction.atomic
def switch_to_practice(duel_id: UUID, player: Player | None) -> Duel:
    """Hand Jev's seat to the engine. The duel can never count on a board again."""
    duel = lock_duel(duel_id)
    duel.own_seat(player)
    if duel.switched:
        return duel
    _check_against_jev(duel)
    if duel.ranked:
        duel.visibility = Visibility.PRIVATE  # It was listed only because it was ranked.
    level = duel.level if duel.level in levels_of(Opponent.ENGINE, duel.rules) else "master"
    successor = Machine(Opponent.ENGINE, level, duel.rules)
    seat = duel.seating[1]
    seat.source = duel.match.seats[1].source = Source.ENGINE
    seat.level = successor.level
    seat.save(update_fields=["source", "level"])
    duel.machine, duel.switched, duel.ladder, duel.channel = successor.kind, True, "", None
    switch = {"seat": 1, "level": successor.level, "policy": successor.policy}
    duel.scribe.note(EventType.SWITCHED_TO_PRACTICE, switch)
    stop_machine(duel)
    clear_pause(duel)
    restart_turn(duel, 0)
    return settle(duel)


def _check_against_jev(duel: Duel) -> None:
    if duel.machine != Opponent.JEV or duel.is_over:
        raise NotAgainstJev
