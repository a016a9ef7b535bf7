"""What players choose of who sees their duels."""

from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.base.errors import Forbidden
from duels.actions.settling import settle
from duels.errors import StillPlaying
from duels.game.rules.match import Source
from duels.models import Duel, Ladder, Visibility
from duels.storage.saving import lock_duel

HAVE_NO_SAY = (Source.ENGINE, Source.JEV, Source.RECORDING)


@transaction.atomic
def share(duel_id: UUID, player: Player | None, wanted: Visibility) -> Duel:
    """Either player can open a duel by its link, or close it. Listing it takes both.
    A race against a recording is its racer's alone, and a practice duel is on its board only
    while it is listed."""
    duel = lock_duel(duel_id)
    seat = duel.own_seat(player)
    if duel.seating[seat].source == Source.RECORDING:
        raise Forbidden(_("Only whoever raced your recording can share this duel."))
    if duel.is_on_board and duel.ladder != Ladder.PRACTICE:
        return duel
    if duel.kind.counts_on == "ratings" and not duel.is_over and wanted != Visibility.PRIVATE:
        raise StillPlaying(_("A rated duel can be shared once it is over."))
    for each in duel.seating:
        if each.number == seat or wanted == Visibility.PRIVATE:
            each.wants_listing = wanted == Visibility.LISTED
            each.save(update_fields=["wants_listing"])
    agreeing = [each for each in duel.seating if each.wants_listing or each.source in HAVE_NO_SAY]
    lacks_consent = wanted == Visibility.LISTED and len(agreeing) < len(duel.match.seats)
    duel.visibility = Visibility.LINK if lacks_consent else wanted
    duel.listing_declined = wanted != Visibility.LISTED
    return settle(duel)


@transaction.atomic
def choose_practice(player: Player, *, listed: bool) -> None:
    """Put a person's practice on the boards, or take it off them and make it private."""
    if listed == player.lists_practice:
        return
    practice = Duel.objects.of(player).filter(ladder=Ladder.PRACTICE)
    practice.lock()  # One that is being published is then either below, or sees the choice.
    visibility = Visibility.LISTED if listed else Visibility.PRIVATE
    on_board = practice.filter(published=True, listing_declined=False)
    on_board.update(visibility=visibility)
    player.seats.filter(duel__in=on_board).update(wants_listing=False)
    player.lists_practice = listed
    player.save(update_fields=["lists_practice"])
