"""What Discord sends when someone types a command, presses a button or chooses from a menu."""

from typing import Annotated

from django.conf import settings
from pydantic import BaseModel, Field

from arcade.base.languages import nearest
from arcade.discord.people import DiscordUser, Snowflake

PING, AUTOCOMPLETE = 1, 4  # Types of interaction.
THREADS, LAUNCH_ACTIVITIES = (10, 11, 12), (0, 2)  # Types of channel. Those are text and voice.
VOICES = (2, 13)  # Voice and stage channels.
ADMINISTRATOR = 1 << 3  # Which a server's owner always has.
MANAGES_SERVER = ADMINISTRATOR | 1 << 5
MODERATES = MANAGES_SERVER | 1 << 33  # Or Manage Events.


class Member(BaseModel):
    user: DiscordUser
    permissions: int = 0

    @property
    def is_administrator(self) -> bool:
        return bool(self.permissions & ADMINISTRATOR)

    @property
    def manages_server(self) -> bool:
        return bool(self.permissions & MANAGES_SERVER)

    @property
    def may_moderate(self) -> bool:
        return bool(self.permissions & MODERATES)


class Place(BaseModel):
    type: int
    name: str | None = None
    parent_id: Snowflake | None = None


class Option(BaseModel):
    name: str
    value: str | bool | int
    focused: bool = False  # It is being typed.


class Resolved(BaseModel):
    users: dict[str, DiscordUser] = {}


class CommandData(BaseModel):
    name: str = ""
    type: int = 1
    custom_id: str = ""  # Of a button or a menu.
    values: list[str] = []  # Chosen from a menu.
    options: list[Option] = []
    resolved: Resolved = Resolved()


class Message(BaseModel):
    content: str = ""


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
    app_permissions: int = 0  # What the bot may do there.
    message: Message = Message()  # That holds the button or the menu.
    locale: str = ""  # The sender's.
    guild_locale: Annotated[str, Field(max_length=20)] = ""

    @property
    def language(self) -> str:
        return nearest(self.locale) or settings.LANGUAGE_CODE

    @property
    def moderates(self) -> bool:
        """Manage Events can be granted on one voice or stage channel, so there it is no proof."""
        enough = MANAGES_SERVER if self.channel and self.channel.type in VOICES else MODERATES
        return bool(self.member and self.member.permissions & enough)

    @property
    def is_from_menu(self) -> bool:
        return bool(self.data and self.data.values)

    @property
    def is_in_thread(self) -> bool:
        """A forum's post is one too."""
        return self.channel is not None and self.channel.type in THREADS
