"""A duel as JSON, for one viewer. A spectator gets seat 0 as `you`."""

from arcade.accounts.models import Player
from duels import company
from duels.company import Company
from duels.game.chain import Json
from duels.game.manifest import Opponent
from duels.game.match import Status, board_status
from duels.journal import Trail
from duels.models import Duel, Pause, Visibility
from duels.secrecy import Sight, sight_of


def snapshot(
    duel: Duel, viewer: Player | None, present: Company | None = None, trail: Trail | None = None
) -> Json:
    sight = sight_of(duel, viewer)
    present = present or company.of(duel)
    near = sight.seat or 0
    is_player = sight.seat is not None
    you = _side(sight, near, trail, viewer if is_player else None)
    opponent = _side(sight, 1 - near, trail)
    is_friend = duel.opponent == Opponent.FRIEND
    rematch = duel.open_rematch() if is_player else None
    deadline = duel.deadline(near)
    return {
        "id": str(duel.id),
        "status": duel.status,
        "ranked": duel.ranked,
        "outcome": duel.match.outcome_for(near),
        "seat": sight.seat,
        "moves": duel.move_cap,
        "you": you,
        "opponent": opponent
        | {
            "kind": duel.opponent,
            "level": duel.level or None,
            "paused": Pause(duel.pause).label if duel.pause else None,
            "switched": duel.switched,
            "present": 1 - near in present.seats if is_friend else None,
        },
        "daily": duel.day and duel.day.isoformat(),
        "embargoed": duel.is_embargoed,
        "counts_on": duel.ladder or None,
        "public": duel.is_public,
        "shared": duel.visibility != Visibility.PRIVATE and not duel.is_on_board,
        "visibility": duel.visibility,
        "on_board": duel.is_on_board,
        "watching": present.watching,
        "invite": duel.invite if is_player and duel.status == Status.WAITING else None,
        "rematch": str(rematch.id) if rematch else None,
        "deadline": deadline.isoformat() if is_player and deadline else None,
        "commitment": duel.commitment,
        # A head in mid-duel would let the hidden moves under it be guessed and checked.
        "head": duel.head if duel.is_over else None,
        "verified": duel.verified,
        "published": duel.published,
    }


def _side(
    sight: Sight, number: int, trail: Trail | None, known_player: Player | None = None
) -> Json:
    duel, seat = sight.duel, sight.duel.match.seats[number]
    board, direction = sight.board(number, trail)
    return {
        "name": known_player.name if known_player else duel.name_of(number),
        "source": seat.source,
        "round": board.round,
        "cells": list(board.cells),
        "score": board.score,
        "status": board_status(board, duel.move_cap),
        "last_move": direction,
        "left": seat.left,
        "wants_listing": number in duel.listed_by,
    }
