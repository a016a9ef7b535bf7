from contextlib import suppress

from django.db.models import Q

from arcade.accounts.models import Player
from arcade.accounts.personal_data import Cutoffs, Expiry, Personal, Rows, in_batches
from arcade.accounts.visibility import is_withheld
from duels.actions.playing import resign
from duels.actions.settling import settle
from duels.errors import NotPlaying
from duels.game.rules.match import Status
from duels.models import VACATED, Duel, DuelKind, Ladder, Seat, Visibility, has_seat

NO_GUEST = Q(player__kind__in=[kind for kind in Player.Kind if kind != Player.Kind.GUEST])
OF_ERASED = "erased_duels"


def own_duels(player: Player) -> Rows:
    """Those that no other player has a claim to."""
    return Duel.objects.of(player).exclude(has_seat(Q(player__isnull=False) & ~Q(player=player)))


def _vacate(player: Player) -> None:
    theirs, own = Duel.objects.of(player), own_duels(player)
    for duel in theirs.unfinished():
        with suppress(NotPlaying):
            resign(duel.id, player)
    player.seats.update(alias="")
    if is_withheld(player):  # Only the account kept these off the lists.
        theirs.filter(visibility=Visibility.LISTED).update(visibility=Visibility.LINK)
    own.update(published=False, visibility=Visibility.PRIVATE)
    own.filter(Q(keep=False) | Q(verified=True)).update(ladder="", channel=None)


def _call_off_challenges(player: Player) -> None:
    for duel in Duel.objects.filter(invited=player, status=Status.WAITING):
        duel.scribe.leave(0, Status.EXPIRED)
        settle(duel)


def hand_over(guest: Player, player: Player) -> None:
    """Only a counted game that is still on gains a place on a leaderboard."""
    # They agreed to be listed as a guest, and not under their name.
    theirs = Duel.objects.of(guest).exclude(visibility=Visibility.PRIVATE)
    theirs.update(visibility=Visibility.LINK)
    Duel.objects.unfinished_of(guest).filter(kind=DuelKind.ENDLESS).update(ladder=Ladder.ENDLESS)
    # A duel between the two stays the guest's: one player cannot hold both seats.
    guest.seats.exclude(duel__seats__player=player).update(player=player, wants_listing=False)
    Duel.objects.filter(invited=guest).update(invited=player)


def _guest_duels(cutoffs: Cutoffs) -> Rows:
    old = Duel.objects.deletable().filter(ended_at__lt=cutoffs["guest_duels"])
    return old.exclude(has_seat(NO_GUEST))


def _practice_duels(cutoffs: Cutoffs) -> Rows:
    # A preview must also count those of the nights that the same run deletes first.
    spare = Duel.objects.deletable(without_nights_before=cutoffs.get("nights"))
    return spare.filter(has_seat(NO_GUEST), ended_at__lt=cutoffs["practice_duels"])


def _erased_duels(cutoffs: Cutoffs) -> Rows:
    vacated = Duel.objects.filter(pk__in=Seat.objects.filter(VACATED).values("duel"))
    return vacated.filter(~has_seat(Q(player__isnull=False)), keep=False)


Personal(
    Seat.player,
    download=None,  # Each duel gets a file of its own, beside its bundle.
    erasure=_vacate,
    sign_in=hand_over,
    retention={
        "guest_duels": Expiry(_guest_duels, batch=5, walks=True),
        "practice_duels": Expiry(_practice_duels, batch=5, walks=True),
        OF_ERASED: Expiry(_erased_duels, batch=5),
    },
    leaving=lambda server: in_batches(Duel.objects.filter(channel__server=server), channel=None),
)
Personal(Duel.invited, download=None, erasure=_call_off_challenges)
