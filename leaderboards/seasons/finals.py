"""A final is a night for a season's top few. Whoever wins it is the champion."""

from datetime import date

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.base.errors import Forbidden
from arcade.base.ranking import ranked
from arcade.discord.models import Server
from duels.heats.models import Night
from duels.models import last_day_of_month
from leaderboards.seasons.models import CountedDay
from leaderboards.seasons.table import final, table, with_players


def awaited(server: Server, month: date) -> Night | None:
    to_come = Night.objects.filter(channel__server=server, ended_at=None)
    return to_come.filter(final_of=last_day_of_month(month)).first()


def champions(server: Server, month: date) -> list[Player]:
    """Those who won its final or, with none to come, who lead the table once the month is over."""
    is_counted = CountedDay.objects.filter(day__gte=last_day_of_month(month)).exists()
    is_over = is_counted and not awaited(server, month)
    lines = final(server, month) or (table(server, month) if is_over else [])
    return [line.player for line in with_players(line for line in lines if line.rank == 1)]


def check_is_finalist(night: Night, player: Player) -> None:
    if night.final_of and player.pk not in _finalists(night):
        raise Forbidden(
            _("This final is for the top %(finalists)s of %(month)s's season. You can watch it.")
            % {"finalists": night.finalists, "month": date_format(night.final_of, "F")}
        )


def keep_to_finalists(night: Night) -> None:
    """The table can change between joining and the start. The caller holds the night's lock."""
    if night.final_of and not (night.ended_at or night.latest_heat()):
        night.members.exclude(player__in=_finalists(night)).update(left=True)


def _finalists(night: Night) -> list[int]:
    """Equals at the last place are all in, and an erased player takes up no seat."""
    lines = table(night.server, night.final_of) if night.server and night.final_of else []
    living = ranked((line for line in lines if line.key > 0), lambda line: line.points)
    return [line.key for rank, line in living if rank <= night.finalists]
