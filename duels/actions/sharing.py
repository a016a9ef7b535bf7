"""What players choose of who sees their duels."""

from uuid import UUID

from django.db import transaction

from arcade.accounts.models import Player
from duels.actions.settling import settle
from duels.game.manifest import Opponent
from duels.models import Duel, Ladder, Visibility
from duels.rows import lock_duel


@transaction.atomic
def share(duel_id: UUID, player: Player | None, wanted: Visibility) -> Duel:
    """Either player can open a duel by its link, or close it. Listing it takes both."""
    duel = lock_duel(duel_id)
    seat = duel.own_seat(player)
    if duel.is_on_board:
        return duel
    others = set(duel.listed_by) - {seat}
    asking = {
        Visibility.PRIVATE: set(),
        Visibility.LINK: others,
        Visibility.LISTED: {seat, *others},
    }
    duel.visibility, duel.listed_by = wanted, sorted(asking[wanted])
    if wanted == Visibility.LISTED and duel.opponent == Opponent.FRIEND and not others:
        duel.visibility = Visibility.LINK
    return settle(duel)


@transaction.atomic
def choose_practice(player: Player, *, listed: bool) -> None:
    """Put a person's practice on the boards, or take it off them and make it private."""
    if listed == player.lists_practice:
        return
    practice = Duel.objects.filter(player0=player, ladder=Ladder.PRACTICE)
    practice.lock()  # One that is being published is then either below, or sees the choice.
    visibility = Visibility.LISTED if listed else Visibility.PRIVATE
    practice.filter(published=True).update(visibility=visibility, listed_by=[])
    player.lists_practice = listed
    player.save(update_fields=["lists_practice"])
