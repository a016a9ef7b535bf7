from uuid import UUID

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Query, Router, Status

from arcade.accounts.agents.auth import agent_of
from arcade.accounts.agents.endpoints import wants_brief
from arcade.accounts.callers import ANYONE, caller_of
from arcade.accounts.guests import player_or_new_guest
from arcade.base.english import english
from arcade.base.errors import NotFound
from arcade.base.limits import Limit, client_address
from arcade.base.types import Json
from arcade.flows import publishing, replies, starting
from duels.actions import challenges, playing
from duels.game.rules.formats import MOST_MOVES
from duels.models import Duel
from duels.schemas import (
    HeatField,
    Invitation,
    Move,
    NewDuel,
    OwnDuels,
    Position,
    Rematch,
    Reply,
    Sharing,
)
from duels.viewing import downloads
from duels.viewing.field import field_of
from duels.viewing.secrecy import Sight, sight_of

DOWNLOADS = Limit(english("downloads"), 120, 60)
RETRIES = Limit(english("retries"), 30, 60)


router = Router(auth=ANYONE, exclude_unset=True)


def sight(request: HttpRequest, duel_id: UUID) -> Sight:
    return sight_of(Duel.objects.find(duel_id), caller_of(request))


def answer(request: HttpRequest, duel: Duel) -> Json:
    return replies.reply(duel, caller_of(request), wants_brief(request))


@router.post("", response={201: Reply})
def start_duel(request: HttpRequest, terms: NewDuel = NewDuel()) -> Status:
    with player_or_new_guest(request) as player:
        duel = starting.start(player, terms)
    return Status(201, answer(request, duel))


@router.get("", response=OwnDuels)
def list_duels(request: HttpRequest, page: int = Query(1, ge=1, le=10**6)) -> Json:
    """Your own duels, and the challenges that wait for you."""
    player = caller_of(request) or agent_of(request)  # Which says how to get a token.
    return replies.own_duels(player, page, wants_brief(request))


@router.get("/{uuid:duel_id}", response=Reply)
def read_duel(request: HttpRequest, duel_id: UUID) -> Json:
    return answer(request, Duel.objects.find(duel_id))


@router.post("/{uuid:duel_id}/moves", response=Reply)
def make_move(request: HttpRequest, duel_id: UUID, move: Move) -> Json:
    """Sending the same round and directions again changes nothing."""
    return replies.move(move.order(duel_id, caller_of(request)), wants_brief(request))


@router.get("/{uuid:duel_id}/moves", response=list[Position])
def read_moves(
    request: HttpRequest,
    duel_id: UUID,
    seat: int = Query(0, ge=0, le=1),
    after: int = Query(0, ge=0, le=MOST_MOVES),
) -> list[Json]:
    """Where a seat's moves led, from move `after + 1` to the last that you may see, and 2,048 at
    most."""
    return sight(request, duel_id).positions(seat, after)


@router.get("/{uuid:duel_id}/field", response=HeatField)
def read_field(request: HttpRequest, duel_id: UUID) -> Json:
    """For a heat's player: who is still climbing, and who leads."""
    duel = Duel.objects.find(duel_id)
    duel.own_seat(caller_of(request))
    if not duel.heat:
        raise NotFound("Only a heat has a field.")
    return field_of(duel.heat)


@router.post("/{uuid:duel_id}/resign", response=Reply)
def resign(request: HttpRequest, duel_id: UUID) -> Json:
    return answer(request, playing.resign(duel_id, caller_of(request)))


@router.post("/{uuid:duel_id}/stop", response=Reply)
def stop(request: HttpRequest, duel_id: UUID) -> Json:
    """Take the win. 409 until the snapshot says `can_stop`."""
    return answer(request, playing.stop(duel_id, caller_of(request)))


@router.post("/{uuid:duel_id}/cancel", response=Reply)
def cancel(request: HttpRequest, duel_id: UUID) -> Json:
    """Withdraw a challenge. 409 if it has been accepted."""
    return answer(request, playing.cancel(duel_id, caller_of(request)))


@router.post("/{uuid:duel_id}/retry", response=Reply)
def retry(request: HttpRequest, duel_id: UUID) -> Json:
    player = caller_of(request)
    RETRIES.spend(player and player.pk)
    return answer(request, playing.retry(duel_id, player))


@router.post("/{uuid:duel_id}/switch-to-practice", response=Reply)
def switch_to_practice(request: HttpRequest, duel_id: UUID) -> Json:
    return answer(request, playing.switch_to_practice(duel_id, caller_of(request)))


@router.post("/{uuid:duel_id}/share", response=Reply)
def share(request: HttpRequest, duel_id: UUID, choice: Sharing = Sharing()) -> Json:
    return answer(request, publishing.share(duel_id, caller_of(request), choice.visibility))


@router.post("/{uuid:duel_id}/join", response=Reply)
def join(request: HttpRequest, duel_id: UUID, invitation: Invitation = Invitation()) -> Json:
    with player_or_new_guest(request) as player:
        duel = challenges.join(duel_id, player, invitation.invite)
    return answer(request, duel)


@router.post("/{uuid:duel_id}/decline")
def decline(request: HttpRequest, duel_id: UUID) -> Json:
    """Turn down a challenge that names you."""
    challenges.decline(duel_id, caller_of(request))
    return {"ok": True}


@router.post("/{uuid:duel_id}/rematch", response=Reply)
def rematch(request: HttpRequest, duel_id: UUID, terms: Rematch = Rematch()) -> Json:
    """Gives the new duel."""
    with player_or_new_guest(request) as player:
        duel = starting.rematch(duel_id, player, terms.offer, terms.level)
    return answer(request, duel)


@router.get("/{uuid:duel_id}/bundle")
def bundle(request: HttpRequest, duel_id: UUID) -> StreamingHttpResponse:
    DOWNLOADS.spend(client_address(request))
    return downloads.bundle_response(sight(request, duel_id))


@router.get("/{uuid:duel_id}/journal")
def journal(request: HttpRequest, duel_id: UUID) -> StreamingHttpResponse:
    DOWNLOADS.spend(client_address(request))
    return downloads.journal_response(sight(request, duel_id))
