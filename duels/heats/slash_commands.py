import re
from datetime import datetime, time, timedelta

from django.utils import timezone

from arcade.base.errors import Refusal
from arcade.base.types import Json
from arcade.discord.commands import Call, command, public
from duels.game.rules.formats import HIGHEST, PEAKS
from duels.heats import nights

WHEN = {
    "type": 3,
    "name": "when",
    "description": "Like 45m, 2h, or 20:30 in UTC. Else in 5 minutes",
}
HEATS = {
    "type": 4,
    "name": "heats",
    "description": f"How many, of 1 to 3 minutes each. Else {nights.DEFAULT_HEATS}",
    "min_value": 1,
    "max_value": nights.MOST_HEATS,
}
TOP = {
    "type": 5,
    "name": "summit",
    "description": f"Race to {HIGHEST} in every heat. Else they climb from {min(PEAKS)}",
}
UNITS = {"m": "minutes", "h": "hours", "d": "days"}


@command("2048-night", "Hold a game night: a few quick races, for everyone here", WHEN, HEATS, TOP)
def make_night(call: Call) -> Json:
    starts_at = read_time(str(call.options.get("when", "")))
    heats = call.options.get("heats", nights.DEFAULT_HEATS)
    goal = HIGHEST if call.options.get("summit") else None
    night = nights.make(call.player, starts_at, heats, call.channel, goal)
    at = int(night.starts_at.timestamp())
    return public(
        f"**Game night** <t:{at}:R>, on <t:{at}:f>. <@{call.user.id}> is hosting "
        f"{night.races}, with the same tiles for everyone.",
        ("Join", night.get_absolute_url()),
    )


def read_time(typed: str) -> datetime | None:
    now, text = timezone.now(), "".join(typed.lower().split())
    if text in ("", "now"):
        return None
    if wait := re.fullmatch(r"(?:in)?([0-9]{1,4})(m|mins?|minutes?|h|hours?|d|days?)", text):
        return now + timedelta(**{UNITS[wait[2][0]]: int(wait[1])})
    if clock := re.fullmatch(r"(?:at)?([01]?[0-9]|2[0-3])[:.]([0-5][0-9])(?:utc)?", text):
        today = datetime.combine(now, time(int(clock[1]), int(clock[2])), now.tzinfo)
        return today if today > now else today + timedelta(days=1)
    raise Refusal("Give a wait, like 45m, 2h or 3d, or a time in UTC, like 20:30.")
