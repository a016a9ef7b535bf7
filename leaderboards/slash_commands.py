from collections.abc import Iterable
from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import intcomma
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise

from arcade.base.errors import Refusal
from arcade.base.types import Json
from arcade.discord.commands import SWITCH, TEXT, Call, command, option
from arcade.discord.messages import name_of, public
from duels import names
from duels.game.record.manifest import LEVELS, Opponent
from duels.game.rules.formats import FULL_LENGTH, SPRINT_LENGTH
from duels.models import Ladder, today
from leaderboards.choices import Choice
from leaderboards.models import Partition, Pool
from leaderboards.ratings import boards as rating_boards
from leaderboards.scores import reading
from leaderboards.seasons import posts
from leaderboards.seasons.posts import PODIUM, ROWS, line
from leaderboards.seasons.table import table


class Top(NamedTuple):
    title: str
    lines: list[str]
    path: str


def daily_top(call: Call, most: int) -> Top:
    lines = posts.daily_lines(call.channel.server, today(), most)
    return Top(_("Today's daily"), lines, f"/daily?server={call.channel.server_id}")


def season_top(call: Call, most: int) -> Top:
    server = call.channel.server
    lines = posts.season_lines(table(server, today()), most)
    return Top(
        _("%(month)s's season") % {"month": date_format(today(), "F")},
        lines,
        posts.season_path(server, today()),
    )


def ratings_top(call: Call, most: int) -> Top:
    scope = f"server/{call.channel.server_id}"
    rows = rating_boards.read_page(Pool.Name.PEOPLE, scope, size=most).rows
    lines = [line(row.rank, name_of(row.rating.player), row.points) for row in rows]
    return Top(_("Ratings"), lines, reverse("ratings", query={"scope": scope}))


def endless_top(call: Call, most: int) -> Top:
    scope = f"server/{call.channel.server_id}"
    lines = _score_lines(reading.current_partition(Ladder.ENDLESS), scope, most)
    return Top(_("2048 high scores"), lines, f"/leaderboards?ladder=endless&scope={scope}")


def jev_top(call: Call, most: int) -> Top:
    scope = f"channel/{call.channel.id}"
    moves = {True: SPRINT_LENGTH, False: FULL_LENGTH, None: 0}[call.options.get("sprint")]
    choice = Choice.model_validate({"level": call.options.get("level"), "moves": moves})
    lines = _score_lines(choice.resolve(Ladder.RANKED, scope), scope, most)
    return Top(
        _("This channel against Jev (%(level)s, %(moves)s moves)")
        % {"level": names.level_name(choice.level or ""), "moves": intcomma(choice.moves)},
        lines,
        f"/leaderboards?ladder=ranked&scope={scope}&level={choice.level}&moves={choice.moves}",
    )


def _score_lines(partition: Partition | None, scope: str, most: int) -> list[str]:
    rows = reading.read_page(partition, scope, size=most).rows
    return [line(row.rank, name_of(row.player), intcomma(row.result.score)) for row in rows]


BOARDS = {
    "daily": daily_top,
    "season": season_top,
    "ratings": ratings_top,
    "endless": endless_top,
    "jev": jev_top,
}


BOARD_NAMES = {
    "daily": pgettext_lazy("command", "daily"),
    "season": pgettext_lazy("command", "season"),
    "ratings": pgettext_lazy("command", "ratings"),
    "endless": "2048",
}


def one_of(name: str, description: StrOrPromise, values: Iterable[str], labels: Json) -> Json:
    choices = [{"name": labels.get(value, value), "value": value} for value in values]
    return option(TEXT, name, description, choices=choices)


@command(
    "2048-top",
    pgettext_lazy("command", "Show who is on top here"),
    one_of(
        "board",
        pgettext_lazy("command", "Show one leaderboard's top ten. Default: the top three of each"),
        BOARDS,
        BOARD_NAMES,
    ),
    one_of("level", pgettext_lazy("command", "Jev's level"), LEVELS[Opponent.JEV], names.LEVELS),
    option(
        SWITCH, "sprint", pgettext_lazy("command", "The high scores against Jev in 256-move duels")
    ),
)
def top(call: Call) -> Json:
    name = call.options.get("board", "jev" if call.options else None)
    if name is not None and name not in BOARDS:
        raise Refusal(f"The boards are {', '.join(BOARDS)}.")
    with call.in_public():
        return _tops(call, name)


def _tops(call: Call, name: str | None) -> Json:
    tops = [BOARDS[name](call, ROWS)] if name else [read(call, PODIUM) for read in BOARDS.values()]
    if not (filled := [each for each in tops if each.lines]):
        return public(_("Nobody is on top here yet. Type /2048 to be the first."))
    text = "\n".join("\n".join([f"**{each.title}**", *each.lines]) for each in filled)
    return public(text, (_("Whole leaderboard"), filled[0].path))
