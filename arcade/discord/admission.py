"""How a server comes to this site, and leaves it. These answer in unapproved channels too."""

from collections.abc import Callable

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _

from arcade.accounts.models import Player, SiteOptions
from arcade.accounts.sanctions import is_remembered
from arcade.base.english import english
from arcade.base.errors import Forbidden
from arcade.base.limits import Limit
from arcade.base.types import Json
from arcade.discord.interactions import Member
from arcade.discord.messages import button, link, privacy_link, private
from arcade.discord.models import Channel, Server

MOST_CHANNELS = 10  # Of a server that added itself.
NEW_SERVERS = Limit(english("servers that add themselves"), 100, 86_400)
NEW_SERVERS_OF_ONE = Limit(english("servers that one person adds"), 3, 86_400)


def why_closed(channel: Channel) -> str:
    if cause := channel.server.why_inactive:
        return cause
    if SiteOptions.get_solo().open_to_servers and not channel.withdrawn:
        return _(
            "This channel is not approved yet. Someone with Manage Server can type /2048 here."
        )
    return _(
        "This channel is not approved yet. Ask the site's host to approve it: it now shows in "
        "their admin, under Discord, Channels. Server %(server)s, channel %(channel)s."
    ) % {"server": channel.server_id, "channel": channel.id}


def refusal(channel: Channel, member: Member) -> Json:
    """With the button that would mend it, for someone who may press that."""
    server = channel.server
    if server.is_active and _may_approve(channel, member):
        pages = link(_("Terms"), f"{settings.ARCADE_ORIGIN}/terms"), privacy_link()
        offer = _("This channel is not approved yet. Approve it, and everyone here can play.")
        return private(offer, button(_("Approve this channel"), "server:approve"), *pages)
    may_leave = server.suspended and server.added_itself and member.is_administrator
    return private(why_closed(channel), *([_delete_button()] if may_leave else []))


@transaction.atomic
def approve(channel: Channel, member: Member) -> Json:
    server = Server.objects.select_for_update(no_key=True).get(pk=channel.server_id)
    if not (server.is_active and _may_approve(channel, member)):
        raise Forbidden(why_closed(channel))
    approved = sum(each.is_approved for each in server.channels.exclude(pk=channel.pk))
    if not (_is_host(member) or approved or server.added_itself or channel.is_approved):
        NEW_SERVERS_OF_ONE.spend(member.user.id)
        NEW_SERVERS.spend("the site")
        Server.objects.filter(pk=server.pk).update(added_itself=True, may_use_jev=False)
    if server.added_itself and approved >= MOST_CHANNELS:
        raise Forbidden(
            _("A server may approve %(most)s channels. Ask the site's host.")
            % {"most": MOST_CHANNELS}
        )
    Channel.objects.filter(pk=channel.pk).update(approved=True, withdrawn=False)
    return private(
        _(
            "This channel is approved. `/2048` plays, and `/2048-night` holds a game night. "
            "`/2048-settings` sets your time zone, and turns on posts and reminders."
        )
    )


def ask_before_deleting(server: Server, is_administrator: bool) -> Json:
    _check_may_delete(server, is_administrator)
    return private(
        _(
            "This deletes the server's nights, seasons, leaderboards, members, log and "
            "exclusions, and cannot be undone. Players keep their accounts and their own duels."
        ),
        _delete_button(),
    )


def delete(channel: Channel, member: Member) -> Json:
    _check_may_delete(channel.server, member.is_administrator)
    Server.objects.filter(pk=channel.server_id).update(is_leaving=True, posts_to=None)
    return private(_("Its data is being deleted. You can now remove the app from the server."))


def _delete_button() -> Json:
    return button(_("Delete its data for good"), "server:delete", is_main=False)


def _check_may_delete(server: Server, is_administrator: bool) -> None:
    if not is_administrator:
        raise Forbidden(_("That takes the server's owner, or the Administrator permission."))
    if not server.added_itself:
        raise Forbidden(_("This site's host added this server, so ask them."))


def _is_host(member: Member) -> bool:
    return member.user.id == settings.DISCORD_OWNER_ID


def _may_approve(channel: Channel, member: Member) -> bool:
    is_banned = Player.objects.filter(discord_id=member.user.id, is_active=False).exists()
    if is_banned or is_remembered(f"discord:{member.user.id}"):
        return False
    is_open = SiteOptions.get_solo().open_to_servers and not channel.withdrawn
    return _is_host(member) or (member.manages_server and is_open)


BUTTONS: dict[str, Callable[[Channel, Member], Json]] = {
    "server:approve": approve,
    "server:delete": delete,
}
