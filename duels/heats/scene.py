"""A night as JSON. Everyone who has its address sees the same."""

from collections import defaultdict

from django.core.cache import cache
from django.db.models import F

from arcade.base.ranking import ranked
from arcade.base.types import Json
from duels.heats.models import Finish, Member, Night, NightHeat
from duels.models import Duel
from duels.storage.journal import Trail
from duels.viewing.secrecy import Sight, horizon

MOST_BOARDS = 12
KEPT_SECONDS = 2


def places(night: Night) -> list[tuple[int, Member]]:
    return ranked(night.members.shown().order_by("joined_at", "pk"), lambda member: member.points)


def draw(night: Night) -> Json:
    cache.set(f"night:{night.id}", shown := _scene(night), KEPT_SECONDS)
    return shown


def latest_drawn(night: Night) -> Json:
    """A crowd that comes back from its boards gets what the room's sockets were last shown."""
    return cache.get(f"night:{night.id}") or draw(night)


def _scene(night: Night) -> Json:
    heat, ranks = night.latest_heat(), places(night)
    duels = _duels_by_player(heat) if heat and not heat.is_over else {}
    finishes = _finishes_by_member(night)
    players = [
        {
            "id": member.pk,
            "name": member.name,
            "guest": bool(member.guest_name),
            "rank": rank,
            "points": member.points,
            "finishes": finishes[member.pk],
            **_progress(duels.get(member.player_id)),
        }
        for rank, member in ranks
    ]
    racing = [(each.pk, duels[each.player_id]) for _, each in ranks if each.player_id in duels]
    return {
        "id": str(night.id),
        "phase": _phase(night, heat),
        "heat": heat.number if heat else 0,
        "heats": night.heat_count,
        "goals": _goals(night),
        "starts_at": (heat.starts_at if heat else night.starts_at).isoformat(),
        "doors_open": bool(heat and heat.doors_close_at),
        "takes_guests": night.takes_guests,
        "players": players,
        "boards": _boards(racing, _horizon(heat, list(duels.values()))) if heat else [],
    }


def _goals(night: Night) -> list[int | None]:
    """Those that were drawn stand, even if the night has since been cut short."""
    drawn = [heat.goal for heat in night.heats.order_by("number")]
    return drawn + [night.goal_of(done + 1) for done in range(len(drawn), night.heat_count)]


def _phase(night: Night, heat: NightHeat | None) -> str:
    if night.ended_at or not heat:
        return "over" if night.ended_at else "lobby"
    return "heat" if heat.has_started else "countdown"


def _duels_by_player(heat: NightHeat) -> dict[int | None, Duel]:
    entered = heat.duels.filter(seats__number=0).annotate(player_id=F("seats__player"))
    slim = entered.only(
        "rules", "move_cap", "guided", "state", "status", "sealed_seed", "revealed_seed", "met"
    )
    return {player_id: duel for duel in slim if (player_id := vars(duel)["player_id"])}


def _finishes_by_member(night: Night) -> dict[int, list[Json]]:
    rows = Finish.objects.filter(member__night=night, struck_because="").order_by("heat")
    by_member: dict[int, list[Json]] = defaultdict(list)
    fields = ("member", "ending", "moves", "score", "points", "duel", "duel__visibility")
    for row in rows.values(*fields, number=F("heat__nightheat__number")):
        duel, is_shared = row.pop("duel"), row.pop("duel__visibility") != "private"
        has_replay = duel and is_shared and row["points"] is not None
        by_member[row.pop("member")].append(row | {"replay": str(duel) if has_replay else None})
    return by_member


def _progress(duel: Duel | None) -> Json:
    if duel is None:
        return {"moves": None, "playing": False}
    return {"moves": duel.match.seats[0].board.round, "playing": duel.match.is_playing(0)}


def _horizon(heat: NightHeat, duels: list[Duel]) -> int:
    """A watcher could be any of the players, or one who has yet to enter."""
    if heat.doors_close_at:
        return 0
    playing = (duel for duel in duels if duel.match.is_playing(0))
    return min((horizon(duel, None) for duel in playing), default=heat.manifest["moveCap"])


def _boards(racing: list[tuple[int, Duel]], as_far_as: int) -> list[Json]:
    """The leaders', and before them those that are still being played."""
    chosen = sorted(racing, key=lambda entry: not entry[1].match.is_playing(0))[:MOST_BOARDS]
    boards = []
    for member_id, duel in (entry for entry in racing if entry in chosen):
        board = Sight(duel, None, as_far_as).seen(0, Trail()).board
        shown = {"cells": list(board.cells), "score": board.score, "round": board.round}
        boards.append({"player": member_id, **shown})
    return boards
