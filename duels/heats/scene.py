"""A night as JSON. It is read once for everyone, and each viewer is sent what a screen shows."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from django.core.cache import cache
from django.db.models import F

from arcade.accounts.visibility import nameless, withheld
from arcade.base.ranking import ranked
from arcade.base.types import Json
from duels.heats.models import Finish, Night, NightHeat
from duels.heats.models.finishes import FinishQuerySet
from duels.heats.models.nights import plain_name
from duels.models import Duel
from duels.storage.journal import Trail
from duels.viewing.secrecy import Sight, horizon

MOST_ROWS = 14
MOST_BOARDS = 12
KEPT_SECONDS = 2


@dataclass(frozen=True)
class Scene:
    """It holds no words of ours, so that readers of any language can share it."""

    common: Json
    final_of: date | None
    rows: list[Json]  # Best first. Each has only its latest finish.
    member_ids: dict[int, int]  # By player, of those who are in.

    def for_viewer(self, player_id: int | None, *, has_all: bool = False) -> Json:
        """The leaders, and the viewer's own row."""
        own = self.member_ids.get(player_id) if player_id else None
        others = (row for row in self.rows[MOST_ROWS:] if has_all or row["id"] == own)
        title = self.common["title"] or plain_name(self.final_of)
        players = [*self.rows[:MOST_ROWS], *others]
        players = [row if row["name"] else row | {"name": nameless().name} for row in players]
        return self.common | {"title": title, "players": players, "own": own}


def draw(night: Night) -> Scene:
    cache.set(f"scene:{night.id}", shown := _scene(night), KEPT_SECONDS)
    return shown


def latest_drawn(night: Night) -> Scene:
    """A crowd that comes back from its boards gets what the room's sockets were last shown."""
    return cache.get(f"scene:{night.id}") or draw(night)


def with_every_finish(rows: list[Json]) -> list[Json]:
    finishes = _by_member(Finish.objects.filter(member__in=[row["id"] for row in rows]))
    return [row | {"finishes": finishes[row["id"]]} for row in rows]


def _scene(night: Night) -> Scene:
    heats = list(night.heats.order_by("number"))
    heat = heats[-1] if heats else None
    duels = _duels_by_player(heat) if heat and not heat.is_over else {}
    begun = [each for each in heats if each.has_started]
    finishes = _by_member(begun[-1].finishes.all()) if begun else defaultdict(list)
    fields = ("pk", "player", "guest_name", "player__name", "points", "left", "is_withheld")
    seated = night.members.seated().annotate(is_withheld=withheld("player"))
    members = seated.order_by("joined_at", "pk").values_list(*fields, named=True)
    ranks = ranked((each for each in members if not each.is_withheld), lambda each: each.points)
    rows = [
        {
            "id": member.pk,
            "name": member.guest_name or member.player__name or "",
            "guest": bool(member.guest_name),
            "rank": rank,
            "points": member.points,
            "finishes": finishes[member.pk],
            **_progress(duels.get(member.player)),
        }
        for rank, member in ranks
    ]
    racing = [
        (row, duels[member.player])
        for row, (_, member) in zip(rows, ranks, strict=True)
        if member.player in duels
    ]
    is_racing = heat and heat.has_started
    # Those that were drawn stand, even if the night has since been cut short.
    to_come = map(night.goal_of, range(len(heats) + 1, night.heat_count + 1))
    common = {
        "id": str(night.id),
        "title": night.shown_title,
        "phase": _phase(night, heat),
        "heat": heat.number if heat else 0,
        "heats": night.heat_count,
        "goals": [*(each.goal for each in heats), *to_come],
        "starts_at": (heat.starts_at if heat else night.starts_at).isoformat(),
        "lead_ms": heat.lead // timedelta(milliseconds=1) if heat else 0,
        "doors_open": bool(heat and heat.doors_close_at),
        "takes_guests": night.takes_guests,
        "weekly": night.repeats,
        "finalists": night.finalists,
        "player_count": len(rows),
        "playing_count": sum(row["playing"] for row in rows),
        "winner_count": sum(row["rank"] == 1 and row["points"] > 0 for row in rows),
        "boards": _boards(racing, _horizon(heat, [*duels.values()])) if heat and is_racing else [],
    }
    member_ids = {member.player: member.pk for member in members if not member.left}
    return Scene(common, night.final_of, rows, member_ids)


def _phase(night: Night, heat: NightHeat | None) -> str:
    if night.ended_at or not heat:
        return "over" if night.ended_at else "lobby"
    return "heat" if heat.has_started else "countdown"


def _duels_by_player(heat: NightHeat) -> dict[int | None, Duel]:
    entered = heat.duels.filter(seats__number=0).annotate(player_id=F("seats__player"))
    slim = entered.only(
        "rules", "move_cap", "guided", "state", "status", "sealed_seed", "revealed_seed", "kind"
    )
    return {player_id: duel for duel in slim if (player_id := vars(duel)["player_id"])}


def _by_member(finishes: FinishQuerySet) -> dict[int, list[Json]]:
    rows = finishes.standing().order_by("heat")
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


def _boards(racing: list[tuple[Json, Duel]], as_far_as: int) -> list[Json]:
    """The leaders', and before them those that are still being played."""
    chosen = [row for row, _ in sorted(racing, key=lambda each: not each[0]["playing"])]
    boards = []
    for row, duel in (each for each in racing if each[0] in chosen[:MOST_BOARDS]):
        board = Sight(duel, None, as_far_as).seen(0, Trail()).board
        shown = {"cells": list(board.cells), "score": board.score, "round": board.round}
        boards.append({"player": row["id"], "name": row["name"], **shown})
    return boards
