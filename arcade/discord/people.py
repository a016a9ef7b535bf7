"""Discord's users as players. They are known by id; names change and collide."""

from typing import Annotated

from django.db import transaction
from pydantic import BaseModel, Field, StringConstraints

from arcade.accounts import sanctions
from arcade.accounts.models import Player
from arcade.base.text import one_line
from arcade.discord.models import Exclusion

Snowflake = Annotated[str, StringConstraints(pattern=r"^[0-9]{1,20}$")]
LONGEST_NAME = 64


class DiscordUser(BaseModel):
    id: Snowflake
    username: str
    global_name: str | None = None
    bot: bool = False
    locale: str = Field("", exclude=True)  # Only of whoever has signed in. It is not kept.


def printable(name: str) -> str:
    return one_line(name)[:LONGEST_NAME]


@transaction.atomic
def player_for(user: DiscordUser) -> Player:
    name = printable(user.global_name or "") or printable(user.username) or "Player"
    new = {"username": f"discord:{user.id}", "kind": Player.Kind.PERSON, "password": "!"}
    player, is_new = Player.objects.update_or_create(
        discord_id=user.id, defaults={"name": name}, create_defaults={"name": name, **new}
    )
    if is_new:
        sanctions.restore(player)
        Exclusion.objects.filter(mark=sanctions.mark_of(player.username)).update(player=player)
    return player
