"""What the bot says. It names only a server's own members, and only those who may be listed."""

from collections.abc import Iterable
from datetime import date, timedelta
from uuid import UUID

from django.db.models import Q
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.base.ranking import ranked
from arcade.base.text import joined
from arcade.base.types import Json
from arcade.discord.messages import moment, name_of, public
from arcade.discord.models import Membership, Post, Server
from arcade.discord.posting import CALLS, POSTS_KEPT_FOR, owe, revise, writes
from duels.heats import daily_board
from duels.heats.daily import number_of
from duels.heats.invitations import invitation, title_of
from duels.heats.models import Night
from duels.heats.planning import REMINDS_BEFORE
from duels.heats.scene import places
from duels.models import Heat, today
from duels.outcomes import in_points
from leaderboards.seasons.models import Award
from leaderboards.seasons.table import Line, final, table, with_players

PODIUM = 3
ROWS = 10  # Ten escaped names of the longest kind still fit Discord's 2,000 characters.
MOST_MENTIONED = 70  # They must fit too.
LONGEST_MONTH = timedelta(days=31)
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def line(rank: int, name: str, result: object) -> str:
    return f"{MEDALS.get(rank) or f'`{rank:>2}`'} {name}: {result}"


def daily_lines(server: Server, day: date, most: int) -> list[str]:
    heat = Heat.objects.filter(day=day).first()
    finishes = (
        daily_board.finishes_in(heat, server.id).select_related("player")[:most] if heat else ()
    )
    in_order = ranked(finishes, lambda finish: finish.merit)
    return [line(rank, name_of(each.player), each) for rank, each in in_order if each.player]


def season_lines(server: Server, month: date, most: int) -> list[str]:
    return _in_words(table(server, month)[:most])


def _in_words(lines: list[Line]) -> list[str]:
    return [
        line(each.rank, name_of(each.player), in_points(each.points))
        for each in with_players(lines)
        if each.player
    ]


def season_path(server: Server, month: date) -> str:
    return f"/servers/{server.id}?month={month:%Y-%m}"


def _post(title: str, lines: Iterable[str], link: tuple[str, str], last: str = "") -> Json | None:
    listed = "\n".join(lines)
    return public(f"**{title}**\n{listed}\n{last}".strip(), link)["data"] if listed else None


@writes("daily")
def daily_podium(server: Server, subject: str) -> Json | None:
    day = date.fromisoformat(subject)
    return _post(
        _("Daily #%(number)s") % {"number": number_of(day)},
        daily_lines(server, day, PODIUM),
        (_("Play today's daily"), "/daily"),
        _("Daily #%(number)s is open.") % {"number": number_of(day + timedelta(days=1))},
    )


@writes("leader")
def new_leader(server: Server, subject: str) -> Json | None:
    month = date.fromisoformat(subject)
    link = (_("The season"), season_path(server, month))
    return _post(
        _("%(month)s has a new leader") % {"month": date_format(month, "F")},
        season_lines(server, month, PODIUM),
        link,
    )


@writes("champion")
def champion(server: Server, subject: str) -> Json | None:
    month = date.fromisoformat(subject)
    link, decided = (_("The season"), season_path(server, month)), final(server, month)
    lines = _in_words((decided or table(server, month))[:PODIUM])
    last = _("The final decided it.") if decided else _("A new season starts now.")
    return _post(
        "🏆 " + _("The champion of %(month)s") % {"month": date_format(month, _("F Y"))},
        lines,
        link,
        last,
    )


@writes("night")
def night_standings(server: Server, subject: str) -> Json | None:
    if not (night := Night.objects.filter(pk=UUID(subject)).first()):
        return None
    members = {row["player"] for row in Membership.objects.players_in(server.id)}
    lines = [
        line(
            rank,
            name_of(each.player) if each.player and each.player_id in members else _("A visitor"),
            in_points(each.points),
        )
        for rank, each in places(night)[:ROWS]
        if each.points
    ]
    name, played = title_of(night), sum(heat.is_over for heat in night.heats.all())
    if night.ended_at:
        return _post(
            _("%(title)s: the podium") % {"title": name},
            lines,
            (_("Podium"), night.get_absolute_url()),
        )
    title = _("%(title)s, after heat %(number)s of %(heats)s") % {
        "title": name,
        "number": played,
        "heats": night.heat_count,
    }
    return _post(title, lines, (_("Join at the next heat"), night.short_path))


@writes("invitation")
def next_night(server: Server, subject: str) -> Json | None:
    night = Night.objects.filter(pk=UUID(subject)).first()
    return invitation(night)["data"] if night else None


@writes("reminder")
def reminder(server: Server, subject: str) -> Json | None:
    """It mentions those who joined only while that is of use to them."""
    if not (night := Night.objects.filter(pk=UUID(subject)).first()):
        return None
    if night.ended_at or night.latest_heat():
        return invitation(night)["data"]
    coming = night.members.playing().shown().filter(player__named_in_posts=True).order_by("pk")
    coming = coming.filter(player__in=Membership.objects.players_in(server.id))
    ids = list(map(str, coming.values_list("player__discord_id", flat=True)[:MOST_MENTIONED]))
    mentions = " ".join(f"<@{each}>" for each in ids)
    terms = {"title": f"**{title_of(night)}**", "wait": moment(night.starts_at, "R")}
    return public(
        joined(_("%(title)s starts %(wait)s.") % terms, mentions),
        (_("Play"), night.short_path),
        *ids,
    )["data"]


def invite_to(night: Night) -> None:
    if night.server:
        owe(night.server, "invitation", str(night.id))


def remind_of_nights() -> None:
    now = timezone.now()
    for night in Night.objects.filter(ended_at=None, remind_at__lte=now):
        if night.server and now < night.starts_at + REMINDS_BEFORE:
            owe(night.server, "reminder", str(night.id))
        Night.objects.filter(pk=night.pk).update(remind_at=None)


def revise_daily(server: Server, day: date) -> None:
    revise(server.posts.filter(kind="daily", subject=day.isoformat()))


def revise_night(server: Server, night: Night) -> None:
    kinds = ["night", *CALLS] if night.ended_at or not night.latest_heat() else ["night"]
    revise(server.posts.filter(kind__in=kinds, subject=str(night.id)))


def revise_season(server: Server, since: date) -> None:
    """Those that told of its month's table, once that day's points were in."""
    in_month = Q(subject__startswith=f"{since:%Y-%m}", subject__gte=since.isoformat())
    revise(server.posts.filter(in_month, kind__in=["leader", "champion"]))


def revise_about(player: Player) -> None:
    """Each post that may name them, or would if they were not hidden."""
    since = today() - POSTS_KEPT_FOR - LONGEST_MONTH
    theirs = Q(maker=player) | Q(pk__in=player.nights.values("night"))
    nights = Night.objects.filter(theirs, starts_at__date__gte=since).values_list("pk", flat=True)
    revise(Post.objects.filter(kind__in=["night", *CALLS], subject__in=list(map(str, nights))))
    awards = player.awards.filter(day__gte=since, points__gt=0).select_related("server")
    for award in awards.filter(kind=Award.Kind.DAILY):
        revise_daily(award.server, award.day)
    latest_first = awards.order_by("-day")
    for first in {(award.server_id, award.day.month): award for award in latest_first}.values():
        revise_season(first.server, first.day)
