"""A duel as JSON, for one viewer. A spectator gets seat 0 as `you`."""

from datetime import timedelta

from django.utils import timezone

from arcade.accounts.models import Player
from arcade.base.types import Json
from duels.game.rules.match import Match, Status
from duels.game.study import guide
from duels.models import Duel, DuelKind, Pause
from duels.names import with_reasons_in_words
from duels.storage.journal import Trail
from duels.viewing import presence
from duels.viewing.presence import Presence
from duels.viewing.secrecy import Sight, sight_of
from duels.viewing.verdicts import headline_of, verdict_of, why_unrated


def snapshot(
    duel: Duel, viewer: Player | None, present: Presence | None = None, trail: Trail | None = None
) -> Json:
    sight = sight_of(duel, viewer)
    present = present or presence.of(duel)
    near = sight.seat or 0
    is_player = sight.seat is not None
    seen = sight.match(trail)
    rematch = duel.open_rematch() if is_player else None
    deadline, verdict = duel.deadlines[near], verdict_of(sight, seen)
    is_rated = duel.kind.counts_on == "ratings" and not why_unrated(duel, near)
    return {
        "id": str(duel.id),
        "status": duel.status,
        "ranked": duel.ranked,
        "rated": is_rated,
        "outcome": duel.match.outcome_for(near) if duel.kind.seats > 1 else None,
        "verdict": {"kind": verdict.kind, "text": verdict.text},
        "headline": headline_of(sight, seen, verdict),
        "seat": sight.seat,
        "format": seen.format.name,
        "goal": seen.format.goal,
        "guided": duel.guided,
        "guide": _guidance(sight),
        "moves": duel.move_cap,
        "pairing": ("engine" if duel.machine else "earlier") if seen.paired else None,
        "can_stop": is_player and duel.may_stop(near),
        "decided": seen.decided_for is not None or duel.status == Status.FINISHED,
        "you": _side(sight, seen, near),
        "opponent": _opponent(sight, seen, 1 - near, present) if duel.kind.seats > 1 else None,
        "daily": duel.day and duel.day.isoformat(),
        "embargoed": duel.is_embargoed,
        "counts_on": "ratings" if is_rated else duel.counts_on or None,
        "public": duel.is_public,
        "visibility": duel.visibility,
        "will_be_listed": is_player and duel.will_be_listed,
        "on_board": duel.is_on_board,
        "watching": present.watching,
        "invite": duel.invite if is_player and duel.status == Status.WAITING else None,
        "can_rematch": is_player and not duel.has_lost_a_friend,
        "rematch": str(rematch.id) if rematch else None,
        "deadline": deadline.isoformat() if is_player and deadline else None,
        "chosen_seed": duel.chosen_seed,
        "commitment": duel.commitment,
        # A head in mid-duel would let the hidden moves under it be guessed and checked.
        "head": duel.ended_head or None,
        "verified": duel.verified,
        "published": duel.published,
    }


def apart_from_time(shown: Json) -> Json:
    """For comparing two snapshots, since a running clock differs in every one."""
    sides = (side for side in ("you", "opponent") if shown[side])
    return shown | {side: shown[side] | {"clock": None} for side in sides}


def _guidance(sight: Sight) -> Json | None:
    duel, goal = sight.duel, sight.duel.format.goal
    if not (duel.guided and goal and sight.seat == 0 and duel.accepts_moves_from(0)):
        return None
    return with_reasons_in_words(guide.advice(duel.match.seats[0].board.cells, goal))


def _opponent(sight: Sight, seen: Match, number: int, present: Presence) -> Json:
    duel = sight.duel
    return _side(sight, seen, number) | {
        "kind": duel.opponent,
        "level": duel.level or None,
        "paused": str(Pause(duel.pause).label) if duel.pause else None,
        "switched": duel.switched,
        "present": number in present.seats if duel.kind == DuelKind.INVITED else None,
    }


def _clock(sight: Sight, number: int) -> Json | None:
    match = sight.duel.match
    whole, flag_at = match.clock_of(number), match.seats[number].flag_at
    if not (whole and sight.sees_all_of(number) and match.is_playing(number)) or sight.duel.is_over:
        return None
    left = flag_at - timezone.now() if flag_at else whole
    left_ms = max(0, min(left, whole) // timedelta(milliseconds=1))
    return {"left_ms": left_ms, "running": left < whole}


def _side(sight: Sight, seen: Match, number: int) -> Json:
    duel, seat = sight.duel, seen.seats[number]
    board, is_seated = seat.board, number < len(duel.seating)
    return {
        "name": sight.name_of(number),
        "profile": duel.profile_of(number, sight.viewer),
        "source": seat.source,
        "recorded_at": seat.recorded_at and seat.recorded_at.isoformat(),
        "round": board.round,
        "cells": list(board.cells),
        "score": board.score,
        "progress": seen.format.progress(board),
        "status": seen.status_of(number),
        "clock": _clock(sight, number),
        "last_move": seat.last_direction,
        "left": seat.left,
        "wants_listing": is_seated and duel.seating[number].wants_listing,
    }
