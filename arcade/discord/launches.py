"""The launch link: how the site learns, from Discord alone, which channel a person came from."""

import secrets
from datetime import datetime, timedelta
from hashlib import sha256
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from arcade.accounts.models import Player, SiteOptions
from arcade.base.errors import Forbidden, Refusal
from arcade.discord.models import Channel, LaunchLink, Membership, Server

LINK_LIFETIME = timedelta(minutes=5)
GRANT_LIFETIME = timedelta(minutes=15)
MODERATOR_LIFETIME = timedelta(minutes=15)


class Grant(NamedTuple):
    channel: Channel
    ends_at: datetime


class DeadLink(Refusal):
    status = 410
    code = "dead_link"


class SomeoneElsesLink(Forbidden):
    message = gettext_lazy("This link was made for another Discord account.")


def digest_of(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def issue(discord_id: str, channel: Channel) -> str:
    token = secrets.token_urlsafe(32)
    LaunchLink.objects.create(
        digest=digest_of(token),
        discord_id=discord_id,
        channel=channel,
        expires_at=timezone.now() + LINK_LIFETIME,
    )
    return token


def look_up(token: str) -> LaunchLink:
    link = LaunchLink.objects.select_related("channel").filter(digest=digest_of(token)).first()
    if link is None or link.expires_at <= timezone.now():
        raise DeadLink(_("This link has expired. Type /2048 in Discord for a new one."))
    if link.spent:
        raise DeadLink(_("This link has been used. Type /2048 in Discord for a new one."))
    if not link.channel.is_approved:
        raise Forbidden(_("This link's channel is no longer approved."))
    return link


@transaction.atomic
def spend(token: str, player: Player) -> Channel:
    link = look_up(token)
    if link.discord_id != player.discord_id:
        raise SomeoneElsesLink
    if not LaunchLink.objects.filter(pk=link.pk, spent=False).update(spent=True):
        look_up(token)  # Another request got there first, and this now says so.
    grant(player, link.channel)
    return link.channel


def grant(player: Player, channel: Channel) -> None:
    now = timezone.now()
    Membership.objects.update_or_create(
        player=player, channel=channel, defaults={"launched_at": now, "seen_at": now}
    )


def known_channel(server_id: str, channel_id: str, **known: object) -> Channel:
    """For ids that came from Discord itself. Even one that is refused then shows in the admin."""
    server, _ = Server.objects.get_or_create(id=server_id)
    return Channel.objects.update_or_create(id=channel_id, defaults={"server": server, **known})[0]


def granted_channel(player: Player) -> Channel | None:
    """The channel that a ranked duel would count for, if the player started one now."""
    granted = current_grant(player)
    return granted.channel if granted else None


def current_grant(player: Player) -> Grant | None:
    recent = player.memberships.current().filter(launched_at__gt=timezone.now() - GRANT_LIFETIME)
    latest = recent.select_related("channel__server").order_by("launched_at").last()
    if latest and latest.launched_at and latest.channel.is_approved:
        return Grant(latest.channel, latest.launched_at + GRANT_LIFETIME)
    return None


def has_launched(player: Player) -> bool:
    return _brings_jev(player.memberships.launched())


def is_vouched_for(player: Player | None) -> bool:
    """For Jev. Where any server may add itself, signing in says nothing of whose guest one is."""
    memberships = player.memberships.current() if player else Membership.objects.none()
    is_from_outside = memberships.filter(channel__server__may_use_jev=False).exists()
    return _brings_jev(memberships) or not (
        is_from_outside or SiteOptions.get_solo().open_to_servers
    )


def _brings_jev(memberships: QuerySet[Membership]) -> bool:
    allowed = memberships.filter(channel__server__may_use_jev=True).select_related(
        "channel__server"
    )
    return any(joined.channel.is_approved for joined in allowed)


def renew_memberships(discord_id: str, server_id: str, *, may_moderate: bool) -> None:
    """Any interaction that lacks the permission takes it away. Only `note_member` gives it."""
    joined = Membership.objects.filter(player__discord_id=discord_id, channel__server=server_id)
    joined.update(seen_at=timezone.now(), **({} if may_moderate else {"moderates_until": None}))


def note_member(player: Player, channel: Channel, *, moderates: bool) -> None:
    now = timezone.now()
    seen = {"seen_at": now} | ({"moderates_until": now + MODERATOR_LIFETIME} if moderates else {})
    new = {"launched_at": None, **seen}
    player.memberships.update_or_create(channel=channel, defaults=seen, create_defaults=new)
