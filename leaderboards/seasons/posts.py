"""What the bot says. It names only a server's own members, and only those who may be listed."""

from collections.abc import Iterable
from datetime import date, timedelta
from uuid import UUID

from django.db.models import Q
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.accounts.visibility import nameless
from arcade.base.ranking import ranked
from arcade.base.text import joined
from arcade.base.types import Json
from arcade.discord.messages import moment, name_of, public
from arcade.discord.models import Membership, Post, Server
from arcade.discord.posting import owe, revise, writes
from duels.heats.daily import number_of
from duels.heats.invitations import invitation, title_of
from duels.heats.models import Finish, Night
from duels.heats.planning import REMINDS_BEFORE
from duels.models import end_of, today
from duels.outcomes import in_points
from leaderboards.seasons.table import Line, final, table, with_players

PODIUM = 3
ROWS = 10  # Ten escaped names of the longest kind still fit Discord's 2,000 characters.
MOST_MENTIONED = 70  # They must fit too.
MOST_A_DAY = 5  # Of each kind, about one maker's nights.
TOLD_OF_FOR = timedelta(days=45)  # A month's champion may be named by a final in the next.
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def line(rank: int, name: str, result: object) -> str:
    return f"{MEDALS.get(rank) or f'`{rank:>2}`'} {name}: {result}"


def daily_lines(server: Server, day: date, places: int) -> list[str]:
    finishes = Finish.objects.filter(heat__day=day).standing(server.id).select_related("player")
    in_order = ranked(finishes[:ROWS], lambda finish: finish.merit)
    return [line(rank, name_of(each.entrant), each) for rank, each in in_order if rank <= places]


def season_lines(lines: list[Line], places: int) -> list[str]:
    placed = with_players(each for each in lines[:ROWS] if each.rank <= places)
    return [line(each.rank, name_of(each.player), in_points(each.points)) for each in placed]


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
        season_lines(table(server, month, as_of=month), PODIUM),
        link,
    )


@writes("champion")
def champion(server: Server, subject: str) -> Json | None:
    month = date.fromisoformat(subject)
    link, decided = (_("The season"), season_path(server, month)), final(server, month)
    lines = season_lines(decided or table(server, month), PODIUM)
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
    scorers = night.members.shown().filter(points__gt=0).select_related("award").order_by("pk")
    lines = [
        line(
            rank,
            name_of(each.player or nameless()) if hasattr(each, "award") else _("A visitor"),
            in_points(each.points),
        )
        for rank, each in ranked(scorers, lambda member: member.points)[:ROWS]
    ]
    played = sum(heat.is_over for heat in night.heats.all())
    terms = {"title": title_of(night), "number": played, "heats": night.heat_count}
    if night.ended_at:
        podium = (_("Podium"), night.get_absolute_url())
        return _post(_("%(title)s: the podium") % terms, lines, podium)
    title = _("%(title)s, after race %(number)s of %(heats)s") % terms
    return _post(title, lines, (_("Join at the next race"), night.short_path))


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


def tell_of(night: Night, kind: str) -> None:
    """Each maker has a share of the day's posts, so that nobody can use up another's."""
    if not (server := night.server):
        return
    made = server.posts.filter(kind=kind, made_at__date=today()).values_list("subject", flat=True)
    if Night.objects.filter(pk__in=list(made), maker=night.maker_id).count() < MOST_A_DAY:
        owe(server, kind, str(night.id))


def remind_of_nights() -> None:
    now = timezone.now()
    for night in Night.objects.filter(ended_at=None, remind_at__lte=now):
        if now < night.starts_at + REMINDS_BEFORE:
            tell_of(night, "reminder")
        Night.objects.filter(pk=night.pk).update(remind_at=None)


def revise_since(server_id: str, day: date, night: Night | None = None) -> None:
    """Each post that could tell of that day's points, or of that night."""
    since = Q(made_at__range=(end_of(day - timedelta(days=1)), end_of(day) + TOLD_OF_FOR))
    revise(Post.objects.filter(since | Q(subject=str(night and night.id)), server=server_id))


def revise_about(player: Player) -> None:
    """No post names anyone but its server's members."""
    revise(Post.objects.filter(server__in=player.memberships.values("channel__server")))
