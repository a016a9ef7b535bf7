from django.http import HttpRequest
from ninja import Router

from arcade.accounts.callers import ANYONE
from arcade.accounts.guests import player_or_new_guest
from arcade.base.types import Json
from duels.learn import progress

router = Router(auth=ANYONE)


@router.post("/lessons/{name}")
def pass_lesson(request: HttpRequest, name: str) -> Json:
    """Tick a lesson off on your path. It earns nothing, so it needs no proof."""
    with player_or_new_guest(request) as player:
        progress.pass_lesson(player, name)
    return {"ok": True}
