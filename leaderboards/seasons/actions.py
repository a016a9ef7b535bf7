"""Enters results in their servers' seasons, and has each channel told as a contest ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta

from django.db.models import Max
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.discord import posting
from arcade.discord.models import Membership, Server
from duels.heats.daily import first_summit_day
from duels.heats.models import Finish, Night, NightHeat
from duels.models import Duel, Heat, Ladder, end_of, last_day_of_month, today
from leaderboards.seasons import counting, finals, posts
from leaderboards.seasons.models import Award, CountedDay
from leaderboards.seasons.table import final, leaders

WAITS_FOR_VERIFYING = timedelta(minutes=30)
ONE_DAY = timedelta(days=1)


def enter(finish: Finish) -> None:
    """In each server that its player belongs to, even as one who is excluded. Days from before
    Summit are in no season."""
    joined = Membership.objects.recent().filter(player=finish.player)
    award: dict[str, object]
    if not finish.heat:
        award = {"finish": finish, "kind": Award.Kind.GAME, "day": today()}
    elif not finish.heat.goal:
        return
    elif member := finish.member:
        night = member.night
        joined = joined.filter(channel__server=night.server)
        kind = Award.Kind.FINAL if night.final_of else Award.Kind.NIGHT
        award = {"member": member, "kind": kind, "day": night.starts_at.date()}
    else:
        award = {"finish": finish, "kind": Award.Kind.DAILY, "day": finish.heat.day}
    servers = set(joined.values_list("channel__server", flat=True))
    awards = (Award(server_id=key, player_id=finish.player_id, **award) for key in servers)
    Award.objects.bulk_create(awards, ignore_conflicts=True)


def enter_those_still_on(player: Player) -> None:
    """Whoever becomes a member before a contest ends is in time for it."""
    at_nights = NightHeat.objects.filter(night__in=Night.objects.filter(ended_at=None))
    for heats in (Heat.objects.filter(day=today()), at_nights):
        for finish in player.finishes.filter(heat__in=heats):
            enter(finish)
            if finish.member:  # Its post may have called them a visitor.
                posts.revise_about(player)


def count_ended_days() -> None:
    """By the calendar, since a month must close even if nobody played its last day."""
    last = CountedDay.objects.aggregate(day=Max("day"))["day"]
    day = last + ONE_DAY if last else first_summit_day()
    while day < today() and not _is_being_verified(day):
        for server in Server.objects.select_related("posts_to"):
            _close_daily(server, day)
        CountedDay.objects.get_or_create(day=day)
        day += ONE_DAY


def _is_being_verified(day: date) -> bool:
    waiting = Duel.objects.filter(heat__day=day, ladder=Ladder.DAILY, verified=None)
    return timezone.now() < end_of(day) + WAITS_FOR_VERIFYING and waiting.exists()


def _close_daily(server: Server, day: date) -> None:
    with _watching_the_lead(server, day):
        counting.count_daily(server.id, day)
        placed = server.awards.filter(day=day, kind=Award.Kind.DAILY, points__gt=0)
        if day == today() - ONE_DAY and placed.exists():
            posting.owe(server, "daily", day.isoformat())
    if day == last_day_of_month(day):
        _name_champion(server, day)


def follow_night(night: Night) -> None:
    """After a heat or the night has ended. The caller holds the night's lock."""
    server, last_day = night.server, night.final_of
    with _watching_the_lead(server if night.ended_at else None, today()):
        counting.count_night(night)
        if was_played := night.was_played:
            posts.tell_of(night, "night")
    is_decided = last_day and (was_played or CountedDay.objects.filter(day=last_day).exists())
    if server and last_day and night.ended_at and is_decided:
        _name_champion(server, last_day)


@contextmanager
def _watching_the_lead(server: Server | None, day: date) -> Iterator[None]:
    is_news = server and server.posts_to_id and last_day_of_month(day) >= today()
    before = leaders(server, day) if server and is_news else []
    yield
    if server and before and len(now := leaders(server, day)) == 1 and now != before:
        posting.owe(server, "leader", today().isoformat())


def _name_champion(server: Server, last_day: date) -> None:
    was_played = leaders(server, last_day) or final(server, last_day)
    if was_played and not finals.awaited(server, last_day):
        posting.owe(server, "champion", last_day.isoformat())
