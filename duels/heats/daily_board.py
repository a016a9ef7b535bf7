"""Reads the daily: its leaderboard, a player's streak, and what they can share."""

from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.core.paginator import Page
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from arcade.accounts.models import Player
from arcade.accounts.visibility import withheld
from arcade.base.ranking import Leaderboard, rank_among, ranked_page
from arcade.discord.models import Membership
from duels.game.rules.formats import BoardStatus
from duels.heats.daily import number_of
from duels.heats.models import Finish
from duels.models import Heat, Seat, today

MOST_PLAYING_SHOWN = 10
ENDINGS: dict[str, str] = {
    BoardStatus.SUMMIT: "🏔️",
    BoardStatus.BLOCKED: "💥",
    BoardStatus.OUT_OF_TIME: "⏰",
}


@dataclass(frozen=True)
class Row:
    rank: int
    finish: Finish


def read_board(
    heat: Heat, server_id: str | None, viewer: Player | None, number: str | None
) -> tuple["Page[Finish]", Leaderboard[Row]]:
    finishes = heat.finishes.standing(server_id).select_related("player", "duel")
    page, ranked = ranked_page(finishes, number, "merit")
    own = finishes.filter(player=viewer).first() if viewer else None
    own_row = Row(rank_among(finishes, own, "merit"), own) if own else None
    return page, Leaderboard([Row(*row) for row in ranked], own=own_row)


def still_playing(heat: Heat, server_id: str | None) -> list[Seat]:
    playing = Seat.objects.filter(duel__heat=heat, attempt_day=heat.day, ending="")
    if server_id:
        playing = playing.filter(player__in=Membership.objects.players_in(server_id))
    playing = playing.exclude(withheld("player")).select_related("player", "duel")
    return list(playing.order_by("-duel__played_at")[:MOST_PLAYING_SHOWN])


def streak_of(player: Player) -> int:
    """Days in a row with a daily result. Today's, if still to play, breaks nothing."""
    in_heats = player.finishes.filter(heat__gt=0)  # So that SQLite skips their counted games.
    dailies = in_heats.filter(struck_because="", heat__day__isnull=False)
    played = set(dailies.values_list("heat__day", flat=True))
    day = today() if today() in played else today() - timedelta(days=1)
    streak = 0
    while day - timedelta(days=streak) in played:
        streak += 1
    return streak


def share_text(finish: Finish) -> str | None:
    """Nothing in it tells a later player where a tile falls."""
    if finish.struck_because or finish.is_held or not (finish.heat and finish.heat.goal):
        return None
    day = finish.heat.day
    assert day
    streak = streak_of(finish.player) if finish.player and day == today() else 0
    heading = _("Tile Arcade daily #%(number)s: the race to %(goal)s")
    in_a_row = ngettext("%(count)s day in a row", "%(count)s days in a row", streak)
    lines = [
        heading % {"number": number_of(day), "goal": finish.heat.goal},
        str(finish),
        finish.climb + ENDINGS.get(finish.ending, "🏳️"),
        "🔥 " + in_a_row % {"count": streak} if streak > 1 else "",
        f"{settings.ARCADE_ORIGIN}/daily",
    ]
    return "\n".join(filter(None, lines))
