"""The site inside Discord: the one page that may be framed, its sign-in, and its game night."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any
from uuid import UUID

from csp.decorators import csp_replace
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_exempt
from ninja import Router
from pydantic import BaseModel

from arcade.accounts.callers import StalePass, caller_of
from arcade.accounts.models import Player
from arcade.base import passes
from arcade.base.english import english
from arcade.base.errors import Forbidden, NotFound
from arcade.base.limits import Limit, client_address
from arcade.base.waiting import release_database
from arcade.discord import activity
from arcade.discord.models import Channel
from arcade.flows import organising
from duels.heats import planning
from duels.heats.models import Night

TIME_TO_GATHER = timedelta(minutes=1)
# Until it is known who they are, all who come through Discord's proxy may share an address.
SIGN_INS = Limit(english("sign-ins inside Discord"), 600, 60)

router = Router()


class Gathering(BaseModel):
    night: UUID | None
    has_joined: bool


def for_discords_frame(get_response: Callable[[HttpRequest], Any]) -> Callable[[HttpRequest], Any]:
    """Middleware. The frame keeps its `frame_id` on any address, so that a reload comes here."""

    def middleware(request: HttpRequest) -> Any:
        is_frame = (
            settings.DISCORD_ACTIVITY and request.method == "GET" and "frame_id" in request.GET
        )
        wants_shell = is_frame and not passes.offered(request.headers)
        return (activity_page if wants_shell else get_response)(request)

    return middleware


@xframe_options_exempt
@csp_replace({"frame-ancestors": None})  # A phone frames it from a file, which no origin matches.
def activity_page(request: HttpRequest) -> HttpResponse:
    """It is the same for everyone, and so tells whoever frames it nothing."""
    terms = {"clientId": settings.DISCORD_CLIENT_ID, "origin": settings.ARCADE_ORIGIN}
    page = render(request, "site/activity.html", {"terms": terms, "user": None, "messages": []})
    # The SDK speaks to its referrer, which after a reload would be this page itself.
    page["Referrer-Policy"] = "no-referrer"
    return page


@router.post("/session", response=activity.Admission)
def sign_in(request: HttpRequest, claim: activity.Claim) -> activity.Admission:
    """For the Activity's own page: trades Discord's code for a pass."""
    if not settings.DISCORD_ACTIVITY:
        raise NotFound(_("Playing inside Discord is off on this site."))
    SIGN_INS.spend(client_address(request))
    release_database()
    return activity.admit(claim)


@router.get("/night", response=Gathering)
def read_night(request: HttpRequest) -> Gathering:
    """The game night that is on, or about to start, in the channel of your launch."""
    player, channel = _launched(request)
    night = _night_in(channel)
    has_joined = night is not None and night.members.filter(player=player, left=False).exists()
    return Gathering(night=night.id if night else None, has_joined=has_joined)


@router.post("/night", response=Gathering)
@transaction.atomic
def join_night(request: HttpRequest) -> Gathering:
    """Join it, or make it. A channel has one launch at a time, so all in a launch meet."""
    player, channel = _launched(request)
    Channel.objects.select_for_update(no_key=True).get(pk=channel.pk)  # So that two taps make one.
    starts_at = timezone.now() + TIME_TO_GATHER
    night = _night_in(channel) or planning.make(player, planning.Plan(starts_at), channel)
    organising.join(night.id, player)
    return Gathering(night=night.id, has_joined=True)


def _launched(request: HttpRequest) -> tuple[Player, Channel]:
    if not ((held := passes.read(request.headers)) and (player := caller_of(request))):
        raise StalePass
    channel = Channel.objects.filter(pk=held.channel_id).first()
    if not (channel and channel.is_approved):
        raise Forbidden(_("This channel is no longer approved."))
    return player, channel


def _night_in(channel: Channel) -> Night | None:
    soon = timezone.now() + planning.TIME_TO_GATHER
    near = Night.objects.filter(channel=channel, ended_at=None, starts_at__lte=soon, final_of=None)
    return near.order_by("starts_at").first()
