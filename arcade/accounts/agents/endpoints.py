"""Puts `check` and `pacing` round an HTTP endpoint.

    @router.post("/act", auth=agent_required)
    @checked                       # Needs an agent and a right answer; carries the next puzzle.
    def act(request: HttpRequest, body: Moves) -> dict[str, Any]:
        agent = agent_of(request)

    @router.get("/state", auth=agent_optional)
    @paced                         # Only carries the next puzzle.
    def state(request: HttpRequest) -> dict[str, Any]:
        agent = agent_or_none(request)

`checked` runs the whole view in one transaction. A slow view takes `checked_unlocked`, and saves
inside `with atomic_of(request)():`.

These keep an agent to its share of the server. `with_puzzle` does not.
A reply must be a JSON object. Error replies get the puzzle too, with `ok` and `next_actions`.
"""

import json
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial, wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja.decorators import decorate_view

from arcade.accounts.agents import check, pacing
from arcade.accounts.agents.auth import agent_of, agent_or_none
from arcade.base.bodies import fields_of
from arcade.base.errors import Refusal
from arcade.base.pages import json_refusal

View = Callable[..., HttpResponse]


class _Rendered(Refusal):
    """A refusal that Ninja has already turned into a reply."""

    def __init__(self, response: HttpResponse) -> None:
        super().__init__()
        self.response = response


def wants_brief(request: HttpRequest) -> bool:
    """In the query or the body, alike for every game."""
    sent = request.GET.get("brief") or _fields_if_any(request).get("brief")
    return str(sent).lower() in ("true", "1", "yes", "on")


def _fields_if_any(request: HttpRequest) -> dict[str, Any]:
    try:
        return fields_of(request) if request.method == "POST" else {}
    except Refusal:  # An endpoint that needs its body says so itself.
        return {}


def _name_in_use(request: HttpRequest) -> str:
    """The one that the client answered under, or else the game's own."""
    for name in check.NAMES:
        if f"X-{name}-check" in request.headers or f"{name}_check" in _fields_if_any(request):
            return name
    return "agent" if request.path.startswith("/games/2048/") else "camp"


def _add_puzzle(view: View) -> View:
    @wraps(view)
    def reply(request: HttpRequest, **path: Any) -> HttpResponse:
        try:
            response = view(request, **path)
        except Refusal as refusal:
            response = json_refusal(refusal)
        body, failed = json.loads(response.content), response.status_code >= 400
        only = _name_in_use(request) if not failed and wants_brief(request) else None
        body = check.with_next_puzzle(body, failed=failed, only=only)
        response.content = json.dumps(body, separators=(",", ":") if only else None)
        return response

    return reply


def _pace(view: View) -> View:
    @wraps(view)
    def in_turn(request: HttpRequest, **path: Any) -> HttpResponse:
        agent = agent_or_none(request)
        with pacing.turn_of(agent.pk) if agent else nullcontext():
            return view(request, **path)

    return in_turn


def atomic_of(request: HttpRequest) -> check.Atomic:
    """Begins the transaction that spends the request's puzzle."""
    atomic: check.Atomic = request.META["arcade.atomic"]
    return atomic


def _require_answer(view: View, unlocked: bool = False) -> View:
    @wraps(view)
    def run_once(request: HttpRequest, **path: Any) -> HttpResponse:
        def read_guess() -> check.Guess:
            return check.Guess(_sent(request, "check"), _sent(request, "answer"))

        def work() -> HttpResponse:
            if (response := view(request, **path)).status_code >= 400:
                raise _Rendered(response)
            return response

        def slow_work(atomic: check.Atomic) -> HttpResponse:
            request.META["arcade.atomic"] = atomic
            return work()

        try:
            if unlocked:
                return check.run_unlocked(agent_of(request), read_guess, slow_work)
            return check.run(agent_of(request), read_guess, work)
        except _Rendered as refusal:
            return refusal.response

    return run_once


def _sent(request: HttpRequest, part: str) -> Any:
    for name in check.NAMES:
        if value := request.headers.get(f"X-{name}-{part}"):
            return value
    fields = fields_of(request)
    for name in check.NAMES:
        if (value := fields.get(f"{name}_{part}")) is not None:
            return value
    return None


checked = decorate_view(_require_answer, _pace, _add_puzzle)
checked_unlocked = decorate_view(partial(_require_answer, unlocked=True), _pace, _add_puzzle)
paced = decorate_view(_pace, _add_puzzle)
with_puzzle = decorate_view(_add_puzzle)
