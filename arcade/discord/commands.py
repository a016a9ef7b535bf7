"""Slash commands and buttons. The games add theirs with `command`, `on_press` and `completes`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from arcade.accounts.models import Player
from arcade.base.errors import Forbidden, Refusal
from arcade.base.types import Json
from arcade.discord import launches
from arcade.discord.interactions import MANAGES_SERVER, Interaction
from arcade.discord.messages import IN_A_BROWSER, personal_link, private
from arcade.discord.models import Channel, Server
from arcade.discord.people import DiscordUser, player_for, printable

OPEN_TO_THE_EXCLUDED = ("2048-settings", "2048-mod")  # Their answers are private.
MOST_SUGGESTIONS = 25


@dataclass(frozen=True)
class Call:
    """A command that `user` typed, or a button that they pressed, in an approved `channel`."""

    user: DiscordUser
    player: Player
    manages_server: bool
    moderates: bool
    channel: Channel
    thread: str
    options: Json
    mentioned: dict[str, DiscordUser]


@dataclass(frozen=True)
class Command:
    handler: Callable[[Call], Json]
    description: str
    options: list[Json]


Press = Callable[[Call, str], Json]
Completer = Callable[[str, Server | None], list[str]]

COMMANDS: dict[str, Command] = {}
BUTTONS: dict[str, Press] = {}
COMPLETERS: dict[str, Completer] = {}


def command(name: str, description: str, *options: Json) -> Callable[[Callable[[Call], Json]], Any]:
    def register(handler: Callable[[Call], Json]) -> Callable[[Call], Json]:
        COMMANDS[name] = Command(handler, description, list(options))
        return handler

    return register


def on_press(prefix: str) -> Callable[[Press], Press]:
    """For buttons whose ids begin so. It is given the rest."""
    return lambda handler: BUTTONS.setdefault(prefix, handler)


def completes(option: str) -> Callable[[Completer], Completer]:
    return lambda completer: COMPLETERS.setdefault(option, completer)


@on_press("/")
def give_link(call: Call, path: str) -> Json:
    opens = personal_link("Open", f"/{path}", call.user.id)
    return private("Here is your link. What you play counts for this server.", opens)


def answer(interaction: Interaction) -> Json:
    data = interaction.data
    pressed = data.custom_id.removeprefix(IN_A_BROWSER) if data else ""
    prefix = max(filter(pressed.startswith, BUTTONS), key=len, default=None)
    if data is None or not (prefix or data.name in COMMANDS):
        return private("This site does not know that command. Its host can register them again.")
    try:
        call = _call(interaction)
        if data.name not in OPEN_TO_THE_EXCLUDED and call.channel.server.excludes(call.player):
            raise Forbidden("This server's moderators have excluded you from its games.")
        if prefix:
            return BUTTONS[prefix](call, pressed.removeprefix(prefix))
        return COMMANDS[data.name].handler(call)
    except Refusal as refusal:
        return private(refusal.message)


def suggest(interaction: Interaction) -> Json:
    """For an option that is being typed. A suggestion is its own value, since Discord sends the
    one for the other when a command is edited or pasted."""
    options = interaction.data.options if interaction.data else []
    typed = next((each for each in options if each.focused and each.name in COMPLETERS), None)
    server = Server.objects.filter(pk=interaction.guild_id).first()
    found = COMPLETERS[typed.name](str(typed.value), server) if typed else []
    choices = [{"name": text, "value": text} for text in found[:MOST_SUGGESTIONS]]
    return {"type": 8, "data": {"choices": choices}}


def _call(interaction: Interaction) -> Call:
    place, guild_id, member = interaction.channel, interaction.guild_id, interaction.member
    is_thread = interaction.is_in_thread
    channel_id = place.parent_id if place and is_thread else interaction.channel_id
    if not (guild_id and place and channel_id and member and interaction.data):
        raise Refusal("This works in a server's channels, not in a direct message.")

    launches.renew_memberships(member.user.id, guild_id, moderates=member.moderates)
    name = {} if is_thread else {"name": printable(place.name or "")}
    channel = launches.approved_channel(guild_id, channel_id, **name)
    if not (player := player_for(member.user)).is_active:
        raise Forbidden("The hosts of this site have banned your account.")
    launches.note_member(player, channel, moderates=member.moderates)
    return Call(
        user=member.user,
        player=player,
        manages_server=bool(member.permissions & MANAGES_SERVER),
        moderates=member.moderates,
        channel=channel,
        thread=(interaction.channel_id or "") if is_thread else "",
        options={option.name: option.value for option in interaction.data.options},
        mentioned=interaction.data.resolved.users,
    )
