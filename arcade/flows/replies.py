"""A duel as a reply, by HTTP or MCP. An agent's has its next steps and its rating."""

from django.conf import settings

from arcade.accounts.models import Player
from arcade.base.limits import Limit
from arcade.base.types import Json
from duels.actions import moving
from duels.game.rules.board import legal_moves
from duels.game.rules.match import UNFINISHED, Status
from duels.models import Duel, DuelKind
from duels.storage import journal
from duels.viewing import presence
from duels.viewing.snapshots import snapshot
from leaderboards.ratings.boards import rating_as_json

DUELS_A_PAGE = 20
UNLESS_NULL = ("goal", "guide", "invite", "head", "verified")
LISTS = Limit("lists of your duels", 120, 60)


def reply(duel: Duel, viewer: Player | None, brief: bool = False) -> Json:
    if duel.kind == DuelKind.INVITED and (seat := duel.seat_of(viewer)) is not None:
        presence.mark_present(duel.id, seat)
    shown = snapshot(duel, viewer)
    advice = {}
    if viewer and viewer.is_agent and shown["seat"] is not None:
        advice = _advice(shown, viewer, brief)
    return (_shortened(shown) if brief else shown) | advice


def move(order: moving.Order, brief: bool) -> Json:
    """Play an order. An agent is told which of its `directions` were skipped."""
    duel = moving.make_move(order)
    shown = reply(duel, order.player, brief)
    if order.player and order.player.is_agent and not order.must_move:
        shown["skipped"] = _skipped(duel, order)
    return shown


def _skipped(duel: Duel, order: moving.Order) -> list[int]:
    """Read from the journal, so that a repeated order gets the same answer."""
    last = order.round + len(order.directions) - 1
    played = journal.positions(duel, duel.own_seat(order.player), order.round, last)
    skipped = []
    for index, direction in enumerate(order.directions):
        if played and played[0]["direction"] == direction:
            played.pop(0)
        else:
            skipped.append(index)
    return skipped


def own_duels(player: Player, page: int, brief: bool = False) -> Json:
    LISTS.spend(player.pk)
    first = (page - 1) * DUELS_A_PAGE
    duels = Duel.objects.latest_of(player, slice(first, first + DUELS_A_PAGE + 1))
    rows = [snapshot(duel, player) for duel in duels[:DUELS_A_PAGE]]
    waiting = Duel.objects.challenging(player).with_players()
    return {
        "rows": list(map(_shortened, rows)) if brief else rows,
        "next": page + 1 if len(duels) > DUELS_A_PAGE else None,
        "challenges": [
            {
                "id": str(duel.id),
                "challenger": duel.name_of(0),
                "format": duel.format.name,
                "goal": duel.format.goal,
                "moves": duel.move_cap,
            }
            for duel in waiting[:DUELS_A_PAGE]
        ],
    }


def _shortened(shown: Json) -> Json:
    you, rival = shown["you"], shown["opponent"]
    return {
        **{name: shown[name] for name in ("id", "status", "outcome", "verdict", "can_stop")},
        "round": you["round"],
        "board": [you["cells"][first : first + 4] for first in range(0, 16, 4)],
        "score": you["score"],
        "board_status": you["left"] or you["status"],
        "opponent": rival
        and {name: rival[name] for name in ("name", "round", "score")}
        | {"status": rival["left"] or rival["status"]},
        **{name: shown[name] for name in UNLESS_NULL if shown[name] is not None},
        **({"rated": True} if shown["rated"] else {}),
    }


def _advice(shown: Json, agent: Player, brief: bool) -> Json:
    you, url = shown["you"], f"{settings.ARCADE_ORIGIN}/api/v1/duels/{shown['id']}"
    if shown["status"] in UNFINISHED and you["status"] == "playing" and not you["left"]:
        legal = legal_moves(tuple(you["cells"]))
        move = f'POST {url}/moves with {{"round": {you["round"]}, "directions": ["{legal[0]}"]}}'
        cost = ", which leaves no recording" if shown["pairing"] == "engine" else ""
        stop = [f"POST {url}/stop to take the win{cost}"] if shown["can_stop"] else []
        return {"legal_moves": legal} | ({} if brief else {"next_actions": [move, *stop]})
    if shown["status"] == Status.WAITING:
        return {"legal_moves": [], "next_actions": [f"GET {url} until it has an `outcome`"]}

    coach = f"GET {url}/coach for your costliest moves"
    if shown["format"] == "endless":
        return {"legal_moves": [], "next_actions": [coach, f"POST {url}/rematch for a new game"]}
    standing = rating_as_json(agent)
    aim = "settle your rating and get a rank" if standing["rating"]["provisional"] else "play on"
    steps = [f'POST {settings.ARCADE_ORIGIN}/api/v1/duels with {{"opponent": "anyone"}} to {aim}']
    steps.insert(0, coach)
    if shown["verified"] is None:
        steps.insert(0, f"GET {url} until it is `verified`, which settles any rating")
    return {"legal_moves": [], "next_actions": steps} | standing
