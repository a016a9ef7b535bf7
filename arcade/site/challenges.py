"""The Challenge button on a profile."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from ninja import Router

from arcade.accounts.callers import ANYONE, caller_of
from arcade.accounts.models import Player
from arcade.base.errors import Forbidden, NotFound
from arcade.base.types import Json
from duels.actions import challenges
from duels.api import answer
from duels.game.rules.formats import FORMATS, SUMMIT
from duels.schemas import Reply

router = Router(auth=ANYONE)


@router.post("/{int:player_id}/challenge", response=Reply, exclude_unset=True)
def challenge(request: HttpRequest, player_id: int) -> Json:
    """Invite a person to an unrated Summit, which waits on their home page. If they have
    invited you to one, this accepts it."""
    challenger, rival = caller_of(request), get_object_or_404(Player, pk=player_id)
    if not rival.has_page:
        raise NotFound
    # Guests and agents cost nothing to make, and could fill somebody's home page.
    if challenger is None or not (challenger.is_person and rival.is_person):
        raise Forbidden(_("These challenges are between people who have signed in with Discord."))
    if challenger == rival:
        raise Forbidden(_("Choose another person to challenge."))
    return answer(request, challenges.challenge(challenger, rival, FORMATS[SUMMIT]))
