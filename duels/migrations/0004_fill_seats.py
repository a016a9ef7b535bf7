"""A migration of its own, since PostgreSQL alters no table while checks of its rows are due."""

from collections.abc import Iterator
from typing import Any

from django.apps.registry import Apps
from django.db import migrations

from duels.game.rules.board import is_blocked

BATCH = 500


def seats_of(duel: Any) -> Iterator[dict[str, Any]]:
    for number, seat in enumerate(duel.state["seats"]):
        if seat["source"] is None:
            continue
        row = {
            "duel": duel,
            "number": number,
            "source": seat["source"],
            "player_id": (duel.player0_id, duel.player1_id)[number],
            "level": duel.level if number == 1 else "",
            "attempt_day": duel.day if number == 0 and duel.ladder == "daily" else None,
        }
        ending = seat["left"] or "playing"
        if not seat["left"] and is_blocked(tuple(seat["cells"])):
            ending = "blocked"
        elif not seat["left"] and seat["round"] >= duel.move_cap:
            ending = "move_cap"
        if ending != "playing" or duel.ended_at:
            undecided = "draw" if duel.status == "finished" else ""
            row |= {
                "ending": ending,
                "score": seat["score"],
                "moves": seat["round"],
                "top_tile": max(seat["cells"]),
                "outcome": {number: "win", 1 - number: "loss", None: undecided}[duel.winner],
            }
        yield row


def fill_seats(apps: Apps, schema_editor: object) -> None:
    duels, seat_model = apps.get_model("duels", "Duel").objects, apps.get_model("duels", "Seat")
    rest = duels.order_by("pk")
    while batch := list(rest[:BATCH]):
        rest = duels.order_by("pk").filter(pk__gt=batch[-1].pk)
        for duel in batch:
            deadlines = [duel.deadline0, duel.deadline1]
            duel.state["deadlines"] = [due and due.isoformat() for due in deadlines]
            duel.expires_at = min(filter(None, deadlines), default=None)
            if duel.machine == "friend":
                duel.machine, duel.met = "", "invited"
            elif duel.day:
                duel.met = "heat"
        changed = ["state", "expires_at", "machine", "met"]
        duels.bulk_create(batch, update_conflicts=True, unique_fields=["id"], update_fields=changed)
        seat_model.objects.bulk_create(
            seat_model(**row) for duel in batch for row in seats_of(duel)
        )


class Migration(migrations.Migration):
    dependencies = [("duels", "0003_seats")]

    operations = [migrations.RunPython(fill_seats)]
