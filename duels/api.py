from uuid import UUID

from django.http import HttpRequest, StreamingHttpResponse
from ninja import Query, Router, Status

from arcade.accounts.callers import ANYONE, caller_of
from arcade.accounts.guests import player_or_new_guest
from arcade.base.limits import Limit, client_address
from arcade.base.types import Json
from duels.actions import moving, playing, sharing, starting
from duels.game.rules.formats import FULL_LENGTH
from duels.models import Duel, today
from duels.schemas import Invitation, Move, NewDuel, Position, Rematch, Sharing, Snapshot
from duels.viewing import downloads, presence
from duels.viewing.secrecy import Sight, sight_of
from duels.viewing.snapshots import snapshot

DOWNLOADS = Limit("downloads", 120, 60)
RETRIES = Limit("retries", 30, 60)


router = Router(auth=ANYONE)


def sight(request: HttpRequest, duel_id: UUID) -> Sight:
    return sight_of(Duel.objects.find(duel_id), caller_of(request))


def answer(request: HttpRequest, duel: Duel) -> Json:
    viewer = caller_of(request)
    if not duel.machine and (seat := duel.seat_of(viewer)) is not None:
        presence.mark_present(duel.id, seat)
    return snapshot(duel, viewer)


@router.post("", response={201: Snapshot})
def start_duel(request: HttpRequest, terms: NewDuel = NewDuel()) -> Status:
    with player_or_new_guest(request) as player:
        if terms.daily:
            day = today() if terms.daily == "today" else terms.daily
            duel = starting.start_daily(player, day, terms.moves)
        else:
            duel = starting.start_duel(player, terms.opponent, terms.level, terms.played_as)
    return Status(201, answer(request, duel))


@router.get("/{uuid:duel_id}", response=Snapshot)
def read_duel(request: HttpRequest, duel_id: UUID) -> Json:
    return answer(request, Duel.objects.find(duel_id))


@router.post("/{uuid:duel_id}/moves", response=Snapshot)
def make_move(request: HttpRequest, duel_id: UUID, move: Move) -> Json:
    """Sending the same round and directions again changes nothing."""
    return answer(request, moving.make_move(move.order(duel_id, caller_of(request))))


@router.get("/{uuid:duel_id}/moves", response=list[Position])
def read_moves(
    request: HttpRequest,
    duel_id: UUID,
    seat: int = Query(0, ge=0, le=1),
    after: int = Query(0, ge=0, le=FULL_LENGTH),
) -> list[Json]:
    """Where a seat's moves led, from move `after + 1` to the last that you may see."""
    return sight(request, duel_id).positions(seat, after)


@router.post("/{uuid:duel_id}/resign", response=Snapshot)
def resign(request: HttpRequest, duel_id: UUID) -> Json:
    return answer(request, playing.resign(duel_id, caller_of(request)))


@router.post("/{uuid:duel_id}/stop", response=Snapshot)
def stop(request: HttpRequest, duel_id: UUID) -> Json:
    """Take the win. 409 until the snapshot says `can_stop`."""
    return answer(request, playing.stop(duel_id, caller_of(request)))


@router.post("/{uuid:duel_id}/cancel", response=Snapshot)
def cancel(request: HttpRequest, duel_id: UUID) -> Json:
    """Withdraw a challenge. 409 if it has been accepted."""
    return answer(request, playing.cancel(duel_id, caller_of(request)))


@router.post("/{uuid:duel_id}/retry", response=Snapshot)
def retry(request: HttpRequest, duel_id: UUID) -> Json:
    player = caller_of(request)
    RETRIES.spend(player and player.pk)
    return answer(request, playing.retry(duel_id, player))


@router.post("/{uuid:duel_id}/switch-to-practice", response=Snapshot)
def switch_to_practice(request: HttpRequest, duel_id: UUID) -> Json:
    return answer(request, playing.switch_to_practice(duel_id, caller_of(request)))


@router.post("/{uuid:duel_id}/share", response=Snapshot)
def share(request: HttpRequest, duel_id: UUID, choice: Sharing = Sharing()) -> Json:
    return answer(request, sharing.share(duel_id, caller_of(request), choice.wanted))


@router.post("/{uuid:duel_id}/join", response=Snapshot)
def join(request: HttpRequest, duel_id: UUID, invitation: Invitation = Invitation()) -> Json:
    with player_or_new_guest(request) as player:
        duel = starting.join(duel_id, player, invitation.invite)
    return answer(request, duel)


@router.post("/{uuid:duel_id}/rematch", response=Snapshot)
def rematch(request: HttpRequest, duel_id: UUID, seen: Rematch = Rematch()) -> Json:
    """Gives the new duel."""
    with player_or_new_guest(request) as player:
        duel = starting.rematch(duel_id, player, seen.offer)
    return answer(request, duel)


@router.get("/{uuid:duel_id}/bundle")
def bundle(request: HttpRequest, duel_id: UUID) -> StreamingHttpResponse:
    DOWNLOADS.spend(client_address(request))
    return downloads.bundle_response(sight(request, duel_id))


@router.get("/{uuid:duel_id}/journal")
def journal(request: HttpRequest, duel_id: UUID) -> StreamingHttpResponse:
    DOWNLOADS.spend(client_address(request))
    return downloads.journal_response(sight(request, duel_id))
