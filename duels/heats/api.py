from uuid import UUID

from django.http import HttpRequest
from django.utils import timezone
from ninja import Router, Status
from pydantic import AwareDatetime, BaseModel, Field

from arcade.accounts.callers import ANYONE, caller_of
from arcade.accounts.guests import player_or_new_guest
from arcade.accounts.models import Player
from arcade.base.types import Json
from arcade.flows import places
from duels.api import answer
from duels.heats import nights
from duels.heats.models import Night
from duels.heats.scene import draw, latest_drawn
from duels.heats.schemas import Scene
from duels.schemas import Goal, Reply

router = Router(auth=ANYONE)


class NewNight(BaseModel):
    starts_at: AwareDatetime | None = Field(default=None, description="In 5 minutes if left out.")
    heats: int = nights.DEFAULT_HEATS
    goal: Goal | None = Field(default=None, description="Of every heat. Left out, they climb.")


class Joining(BaseModel):
    name: str = Field(default="", description="A guest's.")


class Removal(BaseModel):
    player: int = Field(ge=0, lt=2**63, description="Their `id` at this night.")


def seen_by(viewer: Player | None, night_id: UUID, *, is_fresh: bool = True) -> Json:
    night = Night.objects.find(night_id)
    shown = draw(night) if is_fresh else latest_drawn(night)
    member = night.members.filter(player=viewer).first() if viewer else None
    you = {
        "id": member.pk if member and not member.removed else None,
        "removed": bool(member and member.removed),
        "is_maker": bool(viewer and viewer.pk == night.maker_id),
        "is_guest": not viewer or viewer.is_guest,
    }
    return shown | {"you": you, "now": timezone.now().isoformat()}


@router.post("", response={201: Scene})
def make_night(request: HttpRequest, terms: NewNight = NewNight()) -> Status:
    with player_or_new_guest(request) as player:
        night = nights.make(player, terms.starts_at, terms.heats, goal=terms.goal)
    return Status(201, seen_by(player, night.id))


@router.get("/{uuid:night_id}", response=Scene)
def read_night(request: HttpRequest, night_id: UUID) -> Json:
    return seen_by(caller_of(request), night_id, is_fresh=False)


@router.post("/{uuid:night_id}/join", response=Scene)
def join_night(request: HttpRequest, night_id: UUID, who: Joining = Joining()) -> Json:
    with player_or_new_guest(request) as player:
        nights.join(night_id, player, who.name)
    return seen_by(player, night_id)


@router.post("/{uuid:night_id}/play", response=Reply, exclude_unset=True)
def play_heat(request: HttpRequest, night_id: UUID) -> Json:
    """Your duel in the heat that is on."""
    return answer(request, nights.play(night_id, caller_of(request)))


@router.post("/{uuid:night_id}/start", response=Scene)
def start_night(request: HttpRequest, night_id: UUID) -> Json:
    nights.start_early(night_id, caller_of(request))
    return seen_by(caller_of(request), night_id)


@router.post("/{uuid:night_id}/remove", response=Scene)
def remove_from_night(request: HttpRequest, night_id: UUID, removal: Removal) -> Json:
    places.remove(night_id, caller_of(request), removal.player)
    return seen_by(caller_of(request), night_id)


@router.post("/{uuid:night_id}/end", response=Scene)
def end_night(request: HttpRequest, night_id: UUID) -> Json:
    places.end_night(night_id, caller_of(request))
    return seen_by(caller_of(request), night_id)
