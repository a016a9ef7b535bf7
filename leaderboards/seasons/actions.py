"""Turns places in dailies and nights into a server's points, and has its channel told."""

from collections import Counter
from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from arcade.accounts.visibility import withheld
from arcade.base.ranking import ranked
from arcade.discord import posting
from arcade.discord.models import Membership, Server
from duels.heats.daily import first_summit_day
from duels.heats.models import Finish, Member, Night
from duels.models import Duel, Heat, Ladder, end_of, today
from leaderboards.seasons import posts
from leaderboards.seasons.models import Award, CountedDay
from leaderboards.seasons.table import leaders

POINTS_BY_PLACE = (10, 8, 6, 5, 4, 3, 2)  # The last goes to everyone else too.
NIGHT_TIMES = 2
WAITS_FOR_VERIFYING = timedelta(minutes=30)
ONE_DAY = timedelta(days=1)

Points = dict[int, int]  # By player.


def count_ended_days() -> None:
    """By the calendar, since a month must close even if nobody played its last day."""
    last = CountedDay.objects.aggregate(day=Max("day"))["day"]
    day = last + ONE_DAY if last else first_summit_day()
    while day < today() and not _is_being_verified(day):
        _count(day)
        day += ONE_DAY


def _is_being_verified(day: date) -> bool:
    waiting = Duel.objects.filter(heat__day=day, ladder=Ladder.DAILY, verified=None)
    return timezone.now() < end_of(day) + WAITS_FOR_VERIFYING and waiting.exists()


@transaction.atomic
def _count(day: date) -> None:
    if not CountedDay.objects.get_or_create(day=day)[1]:
        return
    heat = Heat.objects.select_for_update(no_key=True).filter(day=day).first()  # As a strike does.
    finishes = Finish.objects.filter(heat=heat).exclude(withheld("player"))
    for server in Server.objects.select_related("posts_to"):
        points = _points_in_daily(
            finishes.filter(player__in=Membership.objects.players_in(server.id))
        )
        if any(points.values()) and day == today() - ONE_DAY:
            posting.owe(server, "daily", day.isoformat())
        _award(server, day, Award.Kind.DAILY, points)
        if (day + ONE_DAY).day == 1 and leaders(server, day):
            posting.owe(server, "champion", day.isoformat())


def count_night(night: Night) -> None:
    """The caller holds the night's lock."""
    if not (night.channel and night.members.filter(points__gt=0).exists()):
        return
    server = night.channel.server
    posting.owe(server, "night", str(night.id), edits=True)
    if night.ended_at:
        members = night.members.filter(player__in=Membership.objects.players_in(server.id))
        points = _points_at_night(members.exclude(finishes=None).exclude(withheld("player")))
        _award(server, night.ended_at.date(), Award.Kind.NIGHT, points)


def recount_daily(heat: Heat) -> None:
    """Among those who were counted then. The caller holds the heat's lock."""
    assert heat.day
    counted = Award.objects.filter(day=heat.day, kind=Award.Kind.DAILY)
    for server in Server.objects.filter(pk__in=counted.values("server")).order_by("pk"):
        awards = counted.filter(server=server)
        finishes = heat.finishes.filter(player__in=awards.values("player"))
        if _correct(awards, _points_in_daily(finishes)):
            posts.revise_daily(server, heat.day)
            posts.revise_season(server, heat.day)


def recount_night(night: Night) -> None:
    """The caller holds the night's lock."""
    if not night.channel:
        return
    server = night.channel.server
    posts.revise_night(server, night)
    if not night.ended_at:
        return
    day, best = night.ended_at.date(), Counter[int]()
    awards = server.awards.filter(day=day, kind=Award.Kind.NIGHT)
    for each in Night.objects.filter(channel__server=server, ended_at__date=day):
        members = each.members.filter(player__in=awards.values("player"))
        best |= Counter(_points_at_night(members))
    if _correct(awards.filter(player__in=night.members.values("player")), best):
        posts.revise_season(server, day)


def _points_in_daily(finishes: QuerySet[Finish]) -> Points:
    rows = finishes.values_list("player", "merit", "struck_because")
    return _by_place({player: None if is_struck else merit for player, merit, is_struck in rows})


def _points_at_night(members: QuerySet[Member]) -> Points:
    rows = members.values_list("player", "points", "removed")
    scores = {player: None if removed else points or None for player, points, removed in rows}
    is_contest = sum(map(bool, scores.values())) > 1
    times = NIGHT_TIMES if is_contest else 0
    return {player: points * times for player, points in _by_place(scores).items()}


def _by_place(worth: dict[Any, int | None]) -> Points:
    """Whoever has no place gets 0, which keeps them among those that a recount looks at."""
    placed = {player: value for player, value in worth.items() if value is not None}
    return dict.fromkeys(worth, 0) | {
        player: POINTS_BY_PLACE[min(rank, len(POINTS_BY_PLACE)) - 1]
        for rank, player in ranked(placed, placed.__getitem__)
    }


def _correct(awards: QuerySet[Award], points: Points) -> bool:
    """Whether any was otherwise."""
    wrong = [award for award in awards if award.points != points.get(award.player_id, 0)]
    for award in wrong:
        award.points = points.get(award.player_id, 0)
    return bool(Award.objects.bulk_update(wrong, ["points"]))


def _award(server: Server, day: date, kind: Award.Kind, earned: Points) -> None:
    if not earned:
        return
    led_before = leaders(server, day)
    for player_id, points in sorted(earned.items(), key=lambda entry: -entry[1]):
        award, _ = server.awards.get_or_create(
            day=day, kind=kind, player_id=player_id, defaults={"points": points}
        )
        server.awards.filter(pk=award.pk, points__lt=points).update(points=points)
    lead_now = leaders(server, day)
    is_this_month = (day.year, day.month) == (today().year, today().month)
    if is_this_month and led_before and len(lead_now) == 1 and lead_now != led_before:
        posting.owe(server, "leader", today().isoformat())
