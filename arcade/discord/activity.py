"""Signing in inside Discord. The page is believed in nothing: who is playing comes from Discord's
answer to the code, and where they are from its answer about the instance."""

import logging
from typing import Annotated

from django.conf import settings
from django.contrib.auth.models import update_last_login
from django.core.cache import cache
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field, ValidationError

from arcade.base.english import english
from arcade.base.errors import Forbidden, Refusal
from arcade.base.languages import nearest
from arcade.base.limits import Limit
from arcade.base.passes import Pass
from arcade.base.types import Json
from arcade.discord import admission, launches, rest
from arcade.discord.interactions import Interaction
from arcade.discord.messages import link, private
from arcade.discord.people import DiscordUser, Snowflake, player_for

logger = logging.getLogger(__name__)

ENTRY_POINT = 4  # The type of the command in the app launcher.
LAUNCH = {"type": 12}
OPENS_WITHIN_SECONDS = 120
UNTIL_VERIFIED = (
    "Until Discord verifies the application, its Activity opens only for your team and its "
    "testers, in servers of fewer than 25 members. It will work for you, and fail for a community."
)
LAUNCHES = Limit(english("launches"), 30, 600)


class Claim(BaseModel):
    code: Annotated[str, Field(pattern=r"^[!-~]{1,200}$")]
    instance_id: Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,200}$")]


class Admission(BaseModel):
    token: str
    access_token: str = Field(description="Discord's, for the SDK. The site does not keep it.")
    opens: str
    language: str | None = Field(description="The player's in Discord, if the site has it.")


class Grant(BaseModel):
    access_token: str


class Location(BaseModel):
    channel_id: Snowflake
    guild_id: Snowflake | None = None


class Instance(BaseModel):
    application_id: Snowflake
    location: Location
    users: list[Snowflake]


class NotLaunched(Forbidden):
    code = "not_launched"


class DiscordIsAway(Refusal):
    status = 502
    code = "discord_unreachable"
    message = gettext_lazy("Discord did not answer the site. Try again in a moment.")


def admit(claim: Claim) -> Admission:
    try:
        access_token = _exchange(claim.code)
        bearer = {"Authorization": f"Bearer {access_token}"}
        user = DiscordUser.model_validate(rest.call("GET", "/users/@me", bearer, attempts=1))
        LAUNCHES.spend(user.id)
        instance = _look_up(claim.instance_id)
    except (rest.DiscordError, ValidationError) as error:
        # Not pydantic's words, which quote what it read.
        cause = error if isinstance(error, rest.DiscordError) else "Its answer was unreadable."
        logger.warning("Could not sign a player in to the Activity. %s", cause)
        raise DiscordIsAway from None
    if instance.application_id != settings.DISCORD_CLIENT_ID or user.id not in instance.users:
        raise NotLaunched(_("Discord does not list you in this launch. Try again."))
    if not instance.location.guild_id:
        raise Forbidden(_("This works in a server's channels, not in a direct message."))
    channel = launches.known_channel(instance.location.guild_id, instance.location.channel_id)
    if not channel.is_approved:
        raise Forbidden(admission.why_closed(channel))
    if not (player := player_for(user)).is_active:
        raise Forbidden(_("The hosts of this site have banned this account."))
    update_last_login(type(player), player)
    launches.grant(player, channel)
    opens = cache.get(key := _key_for(user.id), "/")
    cache.delete(key)
    return Admission(
        token=Pass(user.id, channel.id).signed(),
        access_token=access_token,
        opens=opens,
        language=nearest(user.locale),
    )


def answer_launch(interaction: Interaction) -> Json | None:
    """To a post's button or the app launcher, and None to anything else. This answer cannot be
    deferred, so it asks nothing of the database."""
    data = interaction.data
    if data and data.type == ENTRY_POINT and not settings.DISCORD_ACTIVITY:
        browser = link(_("Open in a browser"), f"{settings.ARCADE_ORIGIN}/")
        return private(_("Playing inside Discord is off on this site."), browser)
    if not (data and settings.DISCORD_ACTIVITY):
        return None
    if not (data.custom_id.startswith("/") or data.type == ENTRY_POINT):
        return None
    path = data.custom_id or "/"
    if interaction.member:
        cache.set(_key_for(interaction.member.user.id), path, OPENS_WITHIN_SECONDS)
    return LAUNCH


def _key_for(discord_id: str) -> str:
    return f"activity-opens:{discord_id}"


def _exchange(code: str) -> str:
    client = (settings.DISCORD_CLIENT_ID, settings.DISCORD_CLIENT_SECRET)
    form = {"grant_type": "authorization_code", "code": code}
    try:
        granted = rest.call("POST", "/oauth2/token", attempts=1, data=form, auth=client)
    except rest.DiscordError as error:
        if error.status == 400:
            raise NotLaunched(_("Discord did not accept that sign-in. Try again.")) from None
        raise
    return Grant.model_validate(granted).access_token


def _look_up(instance_id: str) -> Instance:
    path = f"/applications/{settings.DISCORD_CLIENT_ID}/activity-instances/{instance_id}"
    try:
        return Instance.model_validate(rest.call_as_bot("GET", path, attempts=1))
    except rest.DiscordError as error:
        if error.status == 404:
            raise NotLaunched(_("That launch is over. Launch the Activity again.")) from None
        raise
