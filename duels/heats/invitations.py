"""How Discord is told of a night, in answer to its maker and each week by the bot."""

from arcade.base.types import Json
from arcade.discord.messages import escape, moment, public
from duels.heats.models import Night


def title_of(night: Night) -> str:
    return escape(name) if (name := night.name) == night.title else name


def invitation(night: Night, last: str = "") -> Json:
    title, at = f"**{title_of(night)}**", night.starts_at
    if night.ended_at:
        how = "was played" if night.members.filter(points__gt=0).exists() else "was not played"
        return public(f"{title} of {moment(at)} {how}.", ("Open", night.get_absolute_url()))
    weekly = "" if night.weekly_at is None else ", and every week"
    lines = [
        f"{title} {moment(at, 'R')}, on {moment(at)}{weekly}.",
        f"{night.races}, with the same tiles for everyone.",
    ]
    if night.final_of:
        lines.append(
            f"It is for the top {night.finalists} of {night.final_of:%B}'s season, and whoever "
            "wins it is the champion."
        )
    return public(" ".join([*lines, last]).strip(), ("Join", night.short_path))
