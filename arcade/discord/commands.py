"""Slash commands. The games add theirs with `command`, and answer with `private` or `public`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from pydantic import BaseModel

from arcade.accounts.models import Player
from arcade.base.errors import Forbidden, Refusal
from arcade.base.types import Json
from arcade.discord import launches
from arcade.discord.models import Channel
from arcade.discord.people import DiscordUser, Snowflake, player_for, printable

THREADS = (10, 11, 12)
ONLY_THE_CALLER_SEES = 64
LONGEST_BUTTON_ID = 100
MANAGES_SERVER = 0x20 | 0x8  # Manage Server, or Administrator.


class Member(BaseModel):
    user: DiscordUser
    permissions: int = 0


class Place(BaseModel):
    type: int
    name: str | None = None
    parent_id: Snowflake | None = None


class Option(BaseModel):
    name: str
    value: str | bool | int


class Resolved(BaseModel):
    users: dict[str, DiscordUser] = {}


class CommandData(BaseModel):
    name: str = ""
    type: int = 1
    custom_id: str = ""  # Of a button.
    options: list[Option] = []
    resolved: Resolved = Resolved()


class Interaction(BaseModel):
    type: int
    id: Snowflake | None = None
    application_id: Snowflake | None = None
    token: str = ""
    data: CommandData | None = None
    guild_id: Snowflake | None = None
    channel_id: Snowflake | None = None
    channel: Place | None = None
    member: Member | None = None


@dataclass(frozen=True)
class Call:
    """A command, typed by `user` in an approved `channel`."""

    user: DiscordUser
    player: Player
    manages_server: bool
    channel: Channel
    options: Json
    mentioned: dict[str, DiscordUser]


@dataclass(frozen=True)
class Command:
    handler: Callable[[Call], Json]
    description: str
    options: list[Json] = field(default_factory=list)


COMMANDS: dict[str, Command] = {}


def command(name: str, description: str, *options: Json) -> Callable[[Callable[[Call], Json]], Any]:
    def register(handler: Callable[[Call], Json]) -> Callable[[Call], Json]:
        COMMANDS[name] = Command(handler, description, list(options))
        return handler

    return register


def answer(interaction: Interaction) -> Json:
    data = interaction.data
    if data is None or data.name not in COMMANDS:
        return private("This site does not know that command. Its host can register them again.")
    try:
        channel = _approved_channel(interaction)
        assert interaction.member is not None
        options = {option.name: option.value for option in data.options}
        user, manages = interaction.member.user, interaction.member.permissions & MANAGES_SERVER
        if not (player := player_for(user)).is_active:
            raise Forbidden("The hosts of this site have banned your account.")
        launches.note_member(player, channel)
        call = Call(user, player, bool(manages), channel, options, data.resolved.users)
        return COMMANDS[data.name].handler(call)
    except Refusal as refusal:
        return private(refusal.message)


def _approved_channel(interaction: Interaction) -> Channel:
    place, guild_id = interaction.channel, interaction.guild_id
    is_thread = place is not None and place.type in THREADS
    channel_id = place.parent_id if place and is_thread else interaction.channel_id
    if not (guild_id and place and channel_id and interaction.member):
        raise Refusal("This works in a server's channels, not in a direct message.")

    launches.renew_memberships(interaction.member.user.id, guild_id)
    name = {} if is_thread else {"name": printable(place.name or "")}
    return launches.approved_channel(guild_id, channel_id, **name)


def escape(text: str) -> str:
    """Make a name plain text to Discord: no Markdown, mention, link or turned-about line."""
    escaped = re.sub(r"([\\*_~`|>#\-\[\]()<:.@])", r"\\\1", text)
    return f"\u2068{escaped}\u2069"


def name_of(player: Player) -> str:
    """For a message that a whole channel reads."""
    return escape(player.name) if player.named_in_posts else "A member"


def public(content: str, link: tuple[str, str] | None = None, notify: str | None = None) -> Json:
    """A mention notifies nobody but the user whose id is `notify`."""
    data: Json = {"content": content, "allowed_mentions": {"parse": []}}
    if notify:
        data["allowed_mentions"]["users"] = [notify]
    if link:
        data["components"] = [{"type": 1, "components": _buttons(*link)}]
    return {"type": 4, "data": data}


def _buttons(label: str, address: str) -> list[Json]:
    """An `address` that is only a path opens inside Discord, where the Activity is on."""
    url = settings.ARCADE_ORIGIN + address if address.startswith("/") else address
    link = {"type": 2, "style": 5, "label": label, "url": url}
    if not settings.DISCORD_ACTIVITY or url == address or len(address) > LONGEST_BUTTON_ID:
        return [link]
    launch = {"type": 2, "style": 1, "label": label, "custom_id": address}
    return [launch, link | {"label": "In a browser"}]


def private(content: str, link: tuple[str, str] | None = None) -> Json:
    message = public(content, link)
    message["data"]["flags"] = ONLY_THE_CALLER_SEES
    return message
