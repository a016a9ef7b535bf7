from uuid import UUID

from django.http import HttpRequest
from django.utils import timezone
from ninja import Router, Status
from pydantic import AwareDatetime, BaseModel, Field

from arcade.accounts.callers import ANYONE, caller_of
from arcade.accounts.guests import player_or_new_guest
from arcade.accounts.models import Player
from arcade.accounts.visibility import withheld
from arcade.base.types import Json
from arcade.base.waiting import let_next_change
from arcade.discord.models import Membership
from arcade.flows import organising
from duels.api import answer
from duels.heats import nights, planning
from duels.heats.models import Night
from duels.heats.scene import draw, latest_drawn, with_every_finish
from duels.heats.schemas import Scene
from duels.schemas import Goal, Reply

router = Router(auth=ANYONE)


class NewNight(BaseModel):
    starts_at: AwareDatetime | None = Field(default=None, description="In 5 minutes if left out.")
    heats: int = planning.DEFAULT_HEATS
    goal: Goal | None = Field(default=None, description="Of every heat. Left out, they climb.")
    title: str = ""


class Joining(BaseModel):
    name: str = Field(default="", description="A guest's. Joining again changes it.")


class Removal(BaseModel):
    player: int = Field(ge=0, lt=2**63, description="Their `id` at this night.")


class Repeating(BaseModel):
    weekly: bool


def seen_by(
    viewer: Player | None, night_id: UUID, *, is_fresh: bool = True, has_all: bool = False
) -> Json:
    night = Night.objects.select_related("channel__server").find(night_id)
    scene = draw(night) if is_fresh else latest_drawn(night)
    you, player_id = _you(viewer, night), viewer.pk if viewer else None
    if not is_fresh and you["id"] != scene.for_viewer(player_id)["own"]:
        scene = draw(night)  # They have only just joined, or left.
    shown = scene.for_viewer(player_id, has_all=has_all)
    players = with_every_finish(shown["players"]) if shown["heat"] else shown["players"]
    later = night.next_week() if night.ended_at else None
    return shown | {
        "players": players,
        "you": you,
        "now": timezone.now().isoformat(),
        "next_week": str(later.id) if later else None,
    }


def _you(viewer: Player | None, night: Night) -> Json:
    member = night.members.filter(player=viewer).first() if viewer else None
    server, runs = night.server, night.is_run_by(viewer)
    is_out = bool((member and member.removed) or (server and viewer and server.excludes(viewer)))
    return {
        "id": member.pk if member and not (is_out or member.left) else None,
        "name": member.guest_name if member else "",
        "removed": is_out,
        "is_maker": bool(viewer and viewer.pk == night.maker_id),
        "is_guest": not viewer or viewer.is_guest,
        "may_run": runs and not night.ended_at,
        "may_admit": _removed_from(night) if runs else [],
        "is_visitor": server is not None
        and not Membership.objects.players_in(server.id).filter(player=viewer).exists(),
    }


def _removed_from(night: Night) -> list[Json]:
    removed = night.members.filter(removed=True, removed_by_staff=False).exclude(withheld("player"))
    latest = removed.select_related("player").order_by("-pk")[: nights.MOST_PLAYERS]
    return [{"id": each.pk, "name": each.name} for each in latest]


@router.post("", response={201: Scene})
def make_night(request: HttpRequest, terms: NewNight = NewNight()) -> Status:
    with player_or_new_guest(request) as player:
        night = planning.make(player, planning.Plan(**terms.model_dump()))
    return Status(201, seen_by(player, night.id))


@router.get("/{uuid:night_id}", response=Scene)
def read_night(request: HttpRequest, night_id: UUID, all: bool = False, away: bool = False) -> Json:
    """A player who reads it is present, unless they say that they are `away`."""
    if (viewer := caller_of(request)) and not away:
        nights.note_presence(night_id, [viewer.pk])
    return seen_by(viewer, night_id, is_fresh=False, has_all=all)


@router.post("/{uuid:night_id}/join", response=Scene)
def join_night(request: HttpRequest, night_id: UUID, who: Joining = Joining()) -> Json:
    with player_or_new_guest(request) as player:
        organising.join(night_id, player, who.name)
    let_next_change()
    return seen_by(player, night_id)


@router.post("/{uuid:night_id}/leave", response=Scene)
def leave_night(request: HttpRequest, night_id: UUID) -> Json:
    """You keep your points, and may join again."""
    nights.leave(night_id, caller_of(request))
    return seen_by(caller_of(request), night_id)


@router.post("/{uuid:night_id}/play", response=Reply, exclude_unset=True)
def play_heat(request: HttpRequest, night_id: UUID) -> Json:
    """Your duel in the heat that is on. It takes no move before the countdown ends."""
    return answer(request, nights.play(night_id, caller_of(request)))


@router.post("/{uuid:night_id}/start", response=Scene)
def start_night(request: HttpRequest, night_id: UUID) -> Json:
    organising.start(night_id, caller_of(request))
    return seen_by(caller_of(request), night_id)


@router.post("/{uuid:night_id}/remove", response=Scene)
def remove_from_night(request: HttpRequest, night_id: UUID, removal: Removal) -> Json:
    organising.set_removed(night_id, caller_of(request), removal.player, True)
    return seen_by(caller_of(request), night_id)


@router.post("/{uuid:night_id}/admit", response=Scene)
def let_back_in(request: HttpRequest, night_id: UUID, removal: Removal) -> Json:
    organising.set_removed(night_id, caller_of(request), removal.player, False)
    return seen_by(caller_of(request), night_id)


@router.post("/{uuid:night_id}/repeat", response=Scene)
def repeat_night(request: HttpRequest, night_id: UUID, repeating: Repeating) -> Json:
    """For a server's night."""
    organising.set_weekly(night_id, caller_of(request), repeating.weekly)
    return seen_by(caller_of(request), night_id)


@router.post("/{uuid:night_id}/end", response=Scene)
def end_night(request: HttpRequest, night_id: UUID) -> Json:
    organising.end(night_id, caller_of(request))
    return seen_by(caller_of(request), night_id)
