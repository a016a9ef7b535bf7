"""Slash commands and buttons. The games add theirs with `command`, `on_press` and `completes`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import override
from django_stubs_ext import StrOrPromise

from arcade.accounts.models import Player
from arcade.base.errors import Forbidden, Refusal
from arcade.base.types import Json
from arcade.discord import admission, launches
from arcade.discord.interactions import LAUNCH_ACTIVITIES, Interaction, Member
from arcade.discord.messages import (
    IN_A_BROWSER,
    MOST_CHOICES,
    leave_out_activity,
    personal_link,
    privacy_link,
    private,
)
from arcade.discord.models import Channel, Server
from arcade.discord.people import DiscordUser, player_for, printable

OPEN_TO_THE_EXCLUDED = ("2048-settings", "2048-mod", "zone:")  # Their answers are private.
TEXT, NUMBER, SWITCH, USER = 3, 4, 5, 6  # Types of option.


@dataclass(frozen=True)
class Call:
    """A command that someone typed, or a button or menu that they used in an approved `channel`."""

    member: Member
    moderates: bool
    bots_permissions: int
    player: Player
    channel: Channel
    thread: str
    options: Json
    mentioned: dict[str, DiscordUser]
    chosen: str  # From the menu.
    pressed_under: str  # The text of the message that holds the button or the menu.

    @property
    def user(self) -> DiscordUser:
        return self.member.user

    def in_public(self) -> override:
        """For writing what the whole channel reads. All else is in the sender's language."""
        return override(self.channel.server.language)


@dataclass(frozen=True)
class Command:
    handler: Callable[[Call], Json]
    description: StrOrPromise
    options: list[Json]


Press = Callable[[Call, str], Json]
Completer = Callable[[str, Server | None], list[str]]

COMMANDS: dict[str, Command] = {}
BUTTONS: dict[str, Press] = {}
COMPLETERS: dict[str, Completer] = {}


def command(
    name: str, description: StrOrPromise, *options: Json
) -> Callable[[Callable[[Call], Json]], Any]:
    def register(handler: Callable[[Call], Json]) -> Callable[[Call], Json]:
        COMMANDS[name] = Command(handler, description, list(options))
        return handler

    return register


def option(type_: int, name: str, description: StrOrPromise, **terms: Any) -> Json:
    return {"type": type_, "name": name, "description": description, **terms}


def on_press(prefix: str) -> Callable[[Press], Press]:
    """For buttons and menus whose ids begin so. It is given the rest."""
    return lambda handler: BUTTONS.setdefault(prefix, handler)


def completes(name: str) -> Callable[[Completer], Completer]:
    return lambda completer: COMPLETERS.setdefault(name, completer)


@on_press("/")
def give_link(call: Call, path: str) -> Json:
    opens = personal_link(_("Open"), f"/{path}", call.user.id)
    return private(
        _("Here is your link. What you play counts for this server."), opens, privacy_link()
    )


def answer(interaction: Interaction) -> Json:
    try:
        message = _answer(interaction)
    except Refusal as refusal:
        return private(str(refusal.message))
    if not (interaction.channel and interaction.channel.type in LAUNCH_ACTIVITIES):
        leave_out_activity(message["data"])
    return message


def _answer(interaction: Interaction) -> Json:
    data = interaction.data
    pressed = data.custom_id.removeprefix(IN_A_BROWSER) if data else ""
    prefix = max(filter(pressed.startswith, BUTTONS), key=len, default=None)
    if data is None or not (prefix or pressed in admission.BUTTONS or data.name in COMMANDS):
        raise Refusal(_("This site does not know that command. Its host can register them again."))
    channel, member = _channel_and_member(interaction)
    if pressed in admission.BUTTONS:
        return admission.BUTTONS[pressed](channel, member)
    if not channel.is_approved:
        return admission.refusal(channel, member)
    if not (player := player_for(member.user)).is_active:
        raise Forbidden(_("The hosts of this site have banned your account."))
    launches.note_member(player, channel, moderates=interaction.moderates)
    if (prefix or data.name) not in OPEN_TO_THE_EXCLUDED:
        channel.server.check_admits(player)
    thread = (interaction.channel_id or "") if interaction.is_in_thread else ""
    options = {each.name: each.value for each in data.options}
    given = options, data.resolved.users, "".join(data.values[:1]), interaction.message.content
    moderates, bots_permissions = interaction.moderates, interaction.app_permissions
    call = Call(member, moderates, bots_permissions, player, channel, thread, *given)
    if prefix:
        return BUTTONS[prefix](call, pressed.removeprefix(prefix))
    return COMMANDS[data.name].handler(call)


def suggest(interaction: Interaction) -> Json:
    """For an option that is being typed. A suggestion is its own value, since Discord sends the
    one for the other when a command is edited or pasted."""
    options = interaction.data.options if interaction.data else []
    typed = next((each for each in options if each.focused and each.name in COMPLETERS), None)
    server = Server.objects.filter(pk=interaction.guild_id).first()
    found = COMPLETERS[typed.name](str(typed.value), server) if typed else []
    choices = [{"name": text, "value": text} for text in found[:MOST_CHOICES]]
    return {"type": 8, "data": {"choices": choices}}


def _channel_and_member(interaction: Interaction) -> tuple[Channel, Member]:
    place, guild_id, member = interaction.channel, interaction.guild_id, interaction.member
    is_thread = interaction.is_in_thread
    channel_id = place.parent_id if place and is_thread else interaction.channel_id
    if not (guild_id and place and channel_id and member):
        raise Refusal(_("This works in a server's channels, not in a direct message."))
    launches.renew_memberships(member.user.id, guild_id, may_moderate=member.may_moderate)
    known = {"name": printable(place.name or ""), "can_launch": place.type in LAUNCH_ACTIVITIES}
    channel = launches.known_channel(guild_id, channel_id, **({} if is_thread else known))
    if (locale := interaction.guild_locale) and locale != channel.server.locale:
        channel.server.locale = locale
        channel.server.save(update_fields=["locale"])
    return channel, member
