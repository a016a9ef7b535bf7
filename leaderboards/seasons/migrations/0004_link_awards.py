"""Ties each award to what earned it, and has every contest counted again. Erasure used to delete
rows, so where stored points show a gap, it is noted, and the recount keeps it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Min, OuterRef, Q, Subquery
from django.utils import timezone

POINTS = (10, 8, 6, 5, 4, 3, 2)
MEMBERSHIP = timedelta(days=90)


def grouped(rows: Iterable[Any], key: Callable[[Any], object]) -> Iterable[list[Any]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups.values()


def gaps(field: list[tuple[int, int, int]]) -> Iterator[tuple[int, int, int]]:
    """From each one's key, worth and daily points: its key, its rank, and the rows lost above."""
    ranks: dict[int, int] = {}
    lost = 0
    for position, (key, worth, points) in enumerate(sorted(field, key=lambda row: -row[1]), 1):
        rank = ranks.setdefault(worth, position)
        lost = max(lost, sum(each > points for each in POINTS) + 1 - rank)
        yield key, rank, lost


def link(apps: Apps, schema_editor: object) -> None:
    finishes, members = (apps.get_model("heats", name).objects for name in ("Finish", "Member"))
    awards = apps.get_model("seasons", "Award").objects
    scored = finishes.exclude(points=None).values_list("heat", "pk", "merit", "points")
    for field in grouped(scored, lambda row: row[0]):
        for _, key, merit, points in field:
            if (lost := points - 1 - sum(other[2] < merit for other in field)) > 0:
                finishes.filter(pk=key).update(lost_below=lost)

    own = finishes.filter(heat__day=OuterRef("day"), player=OuterRef("player"))
    awards.filter(kind="daily").update(finish=Subquery(own.values("pk")))
    placed = awards.filter(points__gt=0).exclude(finish=None)
    rows = placed.values_list("server", "day", "pk", "finish__merit", "points")
    for field in grouped(rows, lambda row: row[:2]):
        for key, _, lost in gaps([row[2:] for row in field]):
            if lost:
                awards.filter(pk=key).update(lost_above=lost)

    missed = who_was_missed(apps)
    counted = set(apps.get_model("seasons", "CountedDay").objects.values_list("day", flat=True))
    known = set(awards.values_list("finish", "server"))
    dailies = finishes.filter(member=None).exclude(heat__manifest__rules="2048-duel-v1")
    awards.bulk_create(
        awards.model(server_id=server, day=day, kind="daily", player_id=player, finish_id=key)
        for key, player, day in dailies.values_list("pk", "player", "heat__day")
        for server in missed(
            player, datetime.combine(day, time.max, UTC) if day in counted else None
        )
        if (key, server) not in known
    )
    played = members.exclude(finishes=None).exclude(player=None).exclude(night__channel=None)
    for alike in grouped(played.select_related("night__channel"), terms_of):
        link_nights(awards, alike, missed)

    days = awards.filter(kind="daily").values_list("day", "server").distinct()
    nights = apps.get_model("heats", "Night").objects.exclude(heats=None)
    dated = [(day, f"{server} {day}") for day, server in days]
    dated += [(night.starts_at.date(), str(night.id)) for night in nights]
    if contests := [contest for _, contest in sorted(dated)]:
        apps.get_model("seasons", "Recount").objects.create(contests=contests)


def terms_of(member: Any) -> tuple[str, date, str]:
    night = member.night
    day = night.final_of or (night.ended_at or night.starts_at).date()
    return night.channel.server_id, day, "final" if night.final_of else "night"


def link_nights(awards: Any, members: list[Any], missed: Callable[..., set[str]]) -> None:
    """One award held a player's best of a day. It stays only if a deleted night gave it."""
    server, day, kind = terms_of(members[0])
    old = awards.filter(server=server, day=day, kind=kind, member=None)
    had, best, new = dict(old.values_list("player", "points")), defaultdict[int, int](int), []
    for at_night in grouped(members, lambda member: member.night_id):
        ended_at, lost_above = at_night[0].night.ended_at, {}
        scorers = (each for each in at_night if ended_at and each.points and not each.removed)
        field = [(each.player_id, each.points, had.get(each.player_id, 0) // 2) for each in scorers]
        field = [row for row in field if had.get(row[0])]
        for player, rank, lost in gaps(field):
            if len(field) > 1 or sum(each.player_id == player for each in members) == 1:
                lost_above[player] = lost if lost or len(field) == 1 else None
                best[player] = max(best[player], 2 * POINTS[: rank + lost][-1])
        new += [
            awards.model(
                **{"server_id": server, "day": day, "kind": kind, "player_id": each.player_id},
                member=each,
                points=had.get(each.player_id, 0) if ended_at else 0,
                lost_above=lost_above.get(each.player_id),
            )
            for each in at_night
            if each.player_id in had or server in missed(each.player_id, ended_at)
        ]
    replaced = [each for each, points in best.items() if kind == "final" or points >= had[each]]
    old.filter(player__in=replaced).delete()
    awards.bulk_create(new)


def who_was_missed(apps: Apps) -> Callable[..., set[str]]:
    """Awards were written as a contest was counted, and left out whoever was hidden or banned."""
    now, joined = timezone.now(), defaultdict(list)
    memberships = apps.get_model("communities", "Membership").objects
    recent = memberships.filter(seen_at__gt=now - MEMBERSHIP).annotate(
        is_out=Q(player__is_active=False) | Q(player__hidden__isnull=False)
    )
    for membership in recent.select_related("channel"):
        joined[membership.player_id].append(membership)
    first = (
        apps.get_model("seasons", "Award").objects.aggregate(day=Min("day"))["day"] or now.date()
    )

    def servers(player: int, counted_at: datetime | None) -> set[str]:
        """Those in which they are owed an award, if they have none."""
        if counted_at and counted_at.date() < first.replace(day=1):  # Retention has deleted these.
            return set()
        return {
            each.channel.server_id
            for each in joined[player]
            if not counted_at
            or each.is_out
            or counted_at - MEMBERSHIP < (each.launched_at or each.seen_at) < counted_at
        }

    return servers


class Migration(migrations.Migration):
    dependencies = [("heats", "0009_classic_dailies"), ("seasons", "0003_places_and_points")]

    operations = [migrations.RunPython(link)]
