"""Plays Jev's seat. Whatever goes wrong, it waits or pauses; nothing ever moves in Jev's name."""

import json
import logging
import random
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache
from typing import Self
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from arcade.base.types import Json
from arcade.base.waiting import release_database
from duels.actions import budget
from duels.actions.settling import PAUSE_LIFETIME, moves_wanted, settle, stop_machine, wake_machine
from duels.actions.starting import provider_host
from duels.game.minds import jev
from duels.game.record.chain import EventType
from duels.game.rules.board import Direction, legal_moves
from duels.machines import lease
from duels.machines.typesafe import Reply, TypeSafe
from duels.models import Duel, Pause

logger = logging.getLogger(__name__)

MOVES_A_TASK = 4
MOST_ATTEMPTS = 3
FIRST_BACKOFF_SECONDS = 0.5
LONGEST_REJECTED_TEXT = 8192

client = cache(TypeSafe)


@dataclass(frozen=True)
class Attempt:
    """One request and what came of it, in a duel or in `bench`."""

    state: Json
    reply: Reply
    response: Json | None = None
    error: str | None = None

    @classmethod
    def read(cls, reply: Reply, model: str, state: Json, rubrics: Json) -> Self:
        if reply.error:
            return cls(state, reply, error=reply.error)
        try:
            return cls(state, reply, jev.read_response(reply.payload, model, state, rubrics))
        except jev.InvalidAnswer as error:
            return cls(state, reply, error=str(error))

    def as_event(self, round_: int, number: int) -> Json:
        """The data of a `jev_attempt`."""
        reply, response, rejected = self.reply, self.response, None
        if response is None and isinstance(reply.payload, dict):
            # As text, because what made it invalid (NaN, say) may have no canonical form.
            documented = {name: reply.payload.get(name) for name in ("model", "answers")}
            rejected = json.dumps(documented, separators=(",", ":"))[:LONGEST_REJECTED_TEXT]
        return {
            "seat": 1,
            "round": round_,
            "attempt": number,
            "state": self.state,
            "status": reply.status,
            "latencyMs": reply.latency_ms,
            "requestId": reply.request_id,
            "usage": _usage_in(reply),
            "response": response and {"model": response["model"], "answers": response["answers"]},
            "error": self.error,
            "rejected": rejected,
        }


def play_batch(duel_id: UUID) -> None:
    duel = lease.claim(duel_id, _lease_lifetime())
    manifest = duel.manifest
    for moves_left in reversed(range(MOVES_A_TASK)):
        duel = _take_turn(duel, manifest, keep_seat=moves_left > 0)
        if duel.lease is None:
            return


def _lease_lifetime() -> timedelta:
    return timedelta(milliseconds=settings.JEV_TIMEOUT_MS, seconds=3) + budget.LONGEST_QUEUE


def _take_turn(claimed: Duel, manifest: Json, *, keep_seat: bool) -> Duel:
    legal = legal_moves(claimed.match.seats[1].board.cells)
    try:
        attempt = _ask(claimed, manifest) if len(legal) > 1 else None
    except budget.NotNow as delay:
        with lease.still_held(claimed) as duel:
            _put_off(duel, delay.until, delay.pause)
            return settle(duel, only_moves=not duel.pause)

    with lease.still_held(claimed) as duel:
        if attempt is None:
            _move(duel, legal[0], keep_seat)
        elif attempt.response:
            _record(duel, attempt)
            direction = jev.choose(attempt.state, attempt.response, manifest["rubrics"])
            _move(duel, direction, keep_seat)
        else:
            _record(duel, attempt)
            _handle_failure(duel, attempt)
        return settle(duel, only_moves=not duel.pause)


def _ask(duel: Duel, manifest: Json) -> Attempt:
    if not settings.TYPESAFE_API_KEY or manifest["providerHost"] != provider_host():
        raise budget.NotNow(None, Pause.SWITCHED_OFF)
    model, rubrics = manifest["model"], manifest["rubrics"]
    state = jev.build_state(duel.match.seats[1].board, duel.level, duel.move_cap)
    wait = budget.reserve_slot()
    release_database()  # Or threads that wait for a slow Jev would leave the engine none.
    time.sleep(wait)
    budget.spend_request(duel.player_in(0))
    release_database()
    typesafe = client(
        settings.TYPESAFE_BASE_URL, settings.TYPESAFE_API_KEY, settings.JEV_TIMEOUT_MS
    )
    reply = typesafe.ask(jev.build_request(model, state, rubrics))

    if reply.retry_after:
        budget.hold_site(reply.retry_after)
    if usage := _usage_in(reply):
        budget.count_tokens(usage["input_tokens"])
    return Attempt.read(reply, model, state, rubrics)


def _usage_in(reply: Reply) -> Json | None:
    """An invalid answer is paid for too."""
    with suppress(jev.InvalidAnswer):
        if isinstance(reply.payload, dict):
            return jev.read_usage(reply.payload.get("usage"))
    return None


def _record(duel: Duel, attempt: Attempt) -> None:
    data = attempt.as_event(duel.match.seats[1].board.round, duel.failed_attempts + 1)
    duel.scribe.note(EventType.JEV_ATTEMPT, data)


def _move(duel: Duel, direction: Direction, keep_seat: bool) -> None:
    duel.scribe.move(1, direction)
    duel.failed_attempts = 0
    if not moves_wanted(duel):
        stop_machine(duel)
    elif keep_seat:
        duel.lease_ends_at = timezone.now() + _lease_lifetime()
    else:  # To the back of the queue, so that duels share the pace.
        stop_machine(duel)
        wake_machine(duel)


def _handle_failure(duel: Duel, attempt: Attempt) -> None:
    reply, cause = attempt.reply, attempt.reply.explain(attempt.error or "")
    duel.failed_attempts += 1
    asked_wait = reply.retry_after or 0
    if reply.error and not reply.retryable:
        _pause(duel, Pause.REFUSED, cause)
    elif asked_wait > budget.LONGEST_WAIT_SECONDS:
        _pause(duel, Pause.BUSY, cause, timezone.now() + timedelta(seconds=asked_wait))
    elif duel.failed_attempts >= MOST_ATTEMPTS:
        _pause(duel, Pause.FAILING, cause)
    else:
        backoff = FIRST_BACKOFF_SECONDS * 2 ** (duel.failed_attempts - 1) * random.uniform(1, 1.5)
        stop_machine(duel)
        wake_machine(duel, max(backoff, asked_wait))


def _put_off(duel: Duel, until: datetime | None, pause: Pause | None) -> None:
    wait = (until - timezone.now()).total_seconds() if until else 0
    if pause:
        _pause(duel, pause, str(pause.label), until)
    else:  # The jitter gives each waiting duel the same chance of the next slot.
        stop_machine(duel)
        wake_machine(duel, max(wait, 0) + random.uniform(0.01, 0.5))


def _pause(duel: Duel, pause: Pause, cause: str, resumes_at: datetime | None = None) -> None:
    logger.warning("Jev paused in %s. %s", duel, cause)
    round_ = duel.match.seats[1].board.round
    duel.scribe.note(EventType.SEAT_PAUSED, {"seat": 1, "round": round_, "reason": pause.value})
    stop_machine(duel)
    duel.pause, duel.pause_cause, duel.resumes_at = pause, cause[:200], resumes_at
    duel.deadlines = [None, timezone.now() + PAUSE_LIFETIME]
