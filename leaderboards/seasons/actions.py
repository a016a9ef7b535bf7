"""Turns places in dailies and nights into a server's points, and has its channel told."""

from collections import Counter
from datetime import date, datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet
from django.utils import timezone

from arcade.accounts.visibility import withheld
from arcade.base.ranking import ranked
from arcade.discord import posting
from arcade.discord.models import Membership, Server
from duels.heats.daily import first_summit_day
from duels.heats.models import Finish, Member, Night
from duels.models import Duel, Heat, Ladder, end_of, last_day_of_month, today
from leaderboards.seasons import finals, posts
from leaderboards.seasons.models import Award, CountedDay
from leaderboards.seasons.table import has_points, leaders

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


def _count(day: date) -> None:
    """A server at a time, to keep each transaction short. Counting one again changes nothing."""
    for server in Server.objects.select_related("posts_to"):
        _count_in(server, day)
    CountedDay.objects.get_or_create(day=day)


@transaction.atomic
def _count_in(server: Server, day: date) -> None:
    heat = Heat.objects.select_for_update(no_key=True).filter(day=day).first()  # As a strike does.
    finishes = Finish.objects.filter(Exists(_all_members(server).filter(player=OuterRef("player"))))
    points = _points_in_daily(server, finishes.filter(heat=heat).exclude(withheld("player")))
    if any(points.values()) and day == today() - ONE_DAY:
        posting.owe(server, "daily", day.isoformat())
    _award(server, day, Award.Kind.DAILY, points)
    if day == last_day_of_month(day):
        _name_champion(server, day)


def _all_members(server: Server) -> QuerySet[Any]:
    """The excluded too, who get no points unless they are let back in."""
    return Membership.objects.recent().filter(channel__server=server).values("player")


def _name_champion(server: Server, last_day: date) -> None:
    if has_points(server, last_day) and not finals.awaited(server, last_day):
        posting.owe(server, "champion", last_day.isoformat(), edits=True)


def count_night(night: Night) -> None:
    """The caller holds the night's lock."""
    if not (server := night.server):
        return
    posts.revise_night(server, night)
    was_played = night.was_played
    if was_played:
        posting.owe(server, "night", str(night.id), edits=True)
    if not night.ended_at:
        return
    members = night.members.filter(player__in=_all_members(server))
    members = members.exclude(finishes=None).exclude(withheld("player"))
    if not (last_day := night.final_of):
        _award(server, night.ended_at.date(), Award.Kind.NIGHT, _points_at_night(members))
        return
    _award(server, last_day, Award.Kind.FINAL, _scores(members))
    if was_played or CountedDay.objects.filter(day=last_day).exists():
        _name_champion(server, last_day)


def recount_daily(heat: Heat, only_in: Server | None = None) -> None:
    """Among those who were counted then. The caller holds the heat's lock."""
    assert heat.day
    counted = Award.objects.filter(day=heat.day, kind=Award.Kind.DAILY)
    servers = Server.objects.filter(Exists(counted.filter(server=OuterRef("pk")))).order_by("pk")
    for server in [only_in] if only_in else servers:
        awards = counted.filter(server=server)
        finishes = heat.finishes.filter(player__in=awards.values("player"))
        if _correct(awards, _points_in_daily(server, finishes)):
            posts.revise_daily(server, heat.day)
            posts.revise_season(server, heat.day)


def recount_night(night: Night, had_ended_at: datetime | None = None) -> None:
    """The caller holds the night's lock. One that has been reopened takes its points back."""
    if not (server := night.server):
        return
    posts.revise_night(server, night)
    if not (ended_at := night.ended_at or had_ended_at):
        return
    day, best = night.final_of or ended_at.date(), Counter[int]()
    kind, count = (
        (Award.Kind.FINAL, _scores) if night.final_of else (Award.Kind.NIGHT, _points_at_night)
    )
    awards = server.awards.filter(day=day, kind=kind)
    ended = Night.objects.filter(channel__server=server, final_of=night.final_of)
    for each in (
        ended.exclude(ended_at=None) if night.final_of else ended.filter(ended_at__date=day)
    ):
        best |= Counter(count(each.members.filter(player__in=awards.values("player"))))
    if _correct(awards.filter(player__in=night.members.values("player")), best):
        posts.revise_season(server, day)


def _points_in_daily(server: Server, finishes: QuerySet[Finish]) -> Points:
    standing = Finish.objects.standing(server.id).filter(pk__in=finishes)
    placed = standing.exclude(player__exclusions__server=server).values_list("player", "merit")
    return _by_place(dict.fromkeys(finishes.values_list("player", flat=True)) | dict(placed))


def _scores(members: QuerySet[Member]) -> Points:
    """Each one's points at their night, unless too few scored to make it a contest."""
    allowed = Member.objects.allowed().filter(pk__in=members, points__gt=0)
    scores = dict(allowed.values_list("player", "points"))
    nothing = dict.fromkeys(members.values_list("player", flat=True), 0)
    return nothing | scores if len(scores) > 1 else nothing


def _points_at_night(members: QuerySet[Member]) -> Points:
    by_place = _by_place({player: score or None for player, score in _scores(members).items()})
    return {player: points * NIGHT_TIMES for player, points in by_place.items()}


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
    is_news = server.posts_to_id and (day.year, day.month) == (today().year, today().month)
    led_before = leaders(server, day) if is_news else []
    awards = server.awards.filter(day=day, kind=kind)
    Award.objects.bulk_create(
        (
            Award(server=server, day=day, kind=kind, player_id=player_id, points=points)
            for player_id, points in sorted(earned.items(), key=lambda entry: (-entry[1], entry[0]))
        ),
        ignore_conflicts=True,
    )
    for points in sorted({*earned.values()}, reverse=True):  # Each keeps their best of the day.
        theirs = [player_id for player_id, each in earned.items() if each == points]
        awards.filter(player__in=theirs, points__lt=points).update(points=points)
    if led_before and len(lead_now := leaders(server, day)) == 1 and lead_now != led_before:
        posting.owe(server, "leader", today().isoformat())
