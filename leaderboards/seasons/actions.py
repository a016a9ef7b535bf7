"""Turns places in dailies and nights into a server's points, and has its channel told."""

from datetime import date, timedelta

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.discord import posting
from arcade.discord.models import Membership, Server
from duels.actions.daily import first_summit_day
from duels.models import Duel, Heat, Ladder, end_of, today
from leaderboards.heats import daily
from leaderboards.heats.models import Night
from leaderboards.heats.results import ranked
from leaderboards.seasons.models import Award, CountedDay
from leaderboards.seasons.table import leaders

POINTS_BY_PLACE = (10, 8, 6, 5, 4, 3, 2)  # The last goes to everyone else too.
NIGHT_TIMES = 2
WAITS_FOR_VERIFYING = timedelta(minutes=30)
ONE_DAY = timedelta(days=1)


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
    heat, ends_month = Heat.objects.filter(day=day).first(), (day + ONE_DAY).day == 1
    for server in Server.objects.select_related("posts_to"):
        finishes = daily.finishes_in(heat, server.id).select_related("player") if heat else ()
        if places := ranked(finishes, lambda finish: finish.merit):
            if day == today() - ONE_DAY:
                posting.owe(server, "daily", day.isoformat())
            placed = [(rank, finish.player) for rank, finish in places if finish.player]
            _award(server, day, Award.Kind.DAILY, placed)
        if ends_month and leaders(server, day):
            posting.owe(server, "champion", day.isoformat())


def count_night(night: Night) -> None:
    """The caller holds the night's lock."""
    if not (night.channel and night.members.filter(points__gt=0).exists()):
        return
    server = night.channel.server
    posting.owe(server, "night", str(night.id), edits=True)
    members = Membership.objects.players_in(server.id)
    scorers = night.members.shown().filter(points__gt=0, player__in=members)
    places = ranked(scorers, lambda member: member.points)
    if night.ended_at and len(places) > 1:
        placed = [(rank, member.player) for rank, member in places if member.player]
        _award(server, night.ended_at.date(), Award.Kind.NIGHT, placed)


def _award(server: Server, day: date, kind: Award.Kind, places: list[tuple[int, Player]]) -> None:
    led_before = leaders(server, day)
    for rank, player in places:
        points = POINTS_BY_PLACE[min(rank, len(POINTS_BY_PLACE)) - 1]
        points *= NIGHT_TIMES if kind == Award.Kind.NIGHT else 1
        award, _ = server.awards.get_or_create(
            day=day, kind=kind, player=player, defaults={"points": points}
        )
        server.awards.filter(pk=award.pk, points__lt=points).update(points=points)
    lead_now = leaders(server, day)
    is_this_month = (day.year, day.month) == (today().year, today().month)
    if is_this_month and led_before and len(lead_now) == 1 and lead_now != led_before:
        posting.owe(server, "leader", today().isoformat())
