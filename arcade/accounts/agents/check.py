"""The check that a game's POSTs must pass, and the next puzzle in each of its replies.

    @router.post("/act", auth=agent_required)
    @checked                       # Needs an agent and a right answer; carries the next puzzle.
    def act(request: HttpRequest, body: Moves) -> dict[str, Any]:
        agent = agent_of(request)

    @router.get("/state", auth=agent_optional)
    @paced                         # Only carries the next puzzle.
    def state(request: HttpRequest) -> dict[str, Any]:
        agent = agent_or_none(request)

Both keep an agent to its share of the server: see `pacing`. `with_puzzle` does not.
A reply must be a JSON object. Error replies get the puzzle too, with `ok` and `next_actions`.
A `checked` endpoint runs in the transaction that spends its puzzle, and is rolled back if it
answers with an error. That is how a retry can be told truly whether its first try ran.
"""

import json
from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any, TypeVar

from django.conf import settings
from django.core.signing import BadSignature, SignatureExpired
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from ninja.decorators import decorate_view

from arcade.accounts.agents import pacing, puzzles
from arcade.accounts.agents.auth import agent_of, agent_or_none
from arcade.accounts.agents.models import SpentPuzzle
from arcade.base.bodies import fields_of
from arcade.base.errors import Refusal
from arcade.base.limits import Limit
from arcade.base.pages import json_refusal

View = Callable[..., HttpResponse]
Endpoint = TypeVar("Endpoint", bound=Callable[..., Any])
Outcome = SpentPuzzle.Outcome

GAME_POSTS = Limit("game requests", 3000, 60)
NAMES = ("camp", "agent")  # Each game's clients know the check by one of these.
HOW_TO_ANSWER = (
    "Solve camp_check.puzzle, a word problem in scrambled letters, and send the headers "
    "X-Camp-Check: <camp_check.token> and X-Camp-Answer: <number> with your next POST "
    '(or "camp_check" and "camp_answer" in its JSON body)'
)
REASONS = {
    "missing": "This POST needs a puzzle's token and its answer, as a number.",
    "unknown": "That is not a puzzle token from this site.",
    "expired": "That puzzle is more than an hour old.",
    "wrong": "That answer is wrong, and a puzzle allows one guess. Wrong answers never ban.",
    "used": "That puzzle was used before, by a POST that changed nothing.",
    "already_ran": (
        "That puzzle was used before, by a POST that DID run. If this was a retry of that POST, "
        "do not send it again: read your state instead."
    ),
}


class CheckFailed(Refusal):
    status = 428
    code = "check_required"

    def __init__(self, reason: str) -> None:
        super().__init__(
            f"{REASONS[reason]} This request changed nothing. A new puzzle is in this reply.",
            reason=reason,
            already_ran=reason == "already_ran",
            next_actions=[HOW_TO_ANSWER],
        )


def checked(endpoint: Endpoint) -> Endpoint:
    return decorate_view(_require_answer, _pace, _add_puzzle)(endpoint)


def with_puzzle(endpoint: Endpoint) -> Endpoint:
    return decorate_view(_add_puzzle)(endpoint)


def paced(endpoint: Endpoint) -> Endpoint:
    return decorate_view(_pace, _add_puzzle)(endpoint)


def next_puzzle() -> dict[str, dict[str, str]]:
    """Given even while the check is off, so that a client which expects one still works."""
    return dict.fromkeys((f"{name}_check" for name in NAMES), puzzles.issue())


def _add_puzzle(view: View) -> View:
    @wraps(view)
    def reply(request: HttpRequest, **path: Any) -> HttpResponse:
        try:
            response = view(request, **path)
        except Refusal as refusal:
            response = json_refusal(refusal)
        body = json.loads(response.content)
        if response.status_code >= 400:
            advice = f"GET {settings.ARCADE_ORIGIN}/llms.txt for the rules, then try again"
            body = {"ok": False, "next_actions": [advice]} | body
        response.content = json.dumps(body | next_puzzle())
        return response

    return reply


def _pace(view: View) -> View:
    @wraps(view)
    def in_turn(request: HttpRequest, **path: Any) -> HttpResponse:
        agent = agent_or_none(request)
        with pacing.turn_of(agent.pk) if agent else nullcontext():
            return view(request, **path)

    return in_turn


def _require_answer(view: View) -> View:
    @wraps(view)
    def run_once(request: HttpRequest, **path: Any) -> HttpResponse:
        GAME_POSTS.spend(agent_of(request).pk)
        if not settings.ARCADE_AGENT_CHECK:
            return _all_or_nothing(view, request, path)
        nonce, guess = _read_guess(request)
        is_right = guess == puzzles.problem_for(nonce).answer
        with transaction.atomic():
            # A rival with the same puzzle waits here, on the primary key, until we commit.
            spent, is_first = SpentPuzzle.objects.get_or_create(
                nonce=nonce, defaults={"outcome": Outcome.RAN if is_right else Outcome.WRONG}
            )
            if is_first and is_right:
                response = _all_or_nothing(view, request, path)
                if response.status_code >= 400:
                    SpentPuzzle.objects.filter(nonce=nonce).update(outcome=Outcome.REFUSED)
                return response
        if is_first:
            raise CheckFailed("wrong")
        raise CheckFailed("already_ran" if spent.outcome == Outcome.RAN else "used")

    return run_once


@transaction.atomic
def _all_or_nothing(view: View, request: HttpRequest, path: dict[str, Any]) -> HttpResponse:
    response = view(request, **path)
    if response.status_code >= 400:  # Ninja has already turned the exception into a reply.
        transaction.set_rollback(True)
    return response


def _read_guess(request: HttpRequest) -> tuple[str, float]:
    token, answer = _sent(request, "check"), _sent(request, "answer")
    if isinstance(token, dict):  # The whole of `camp_check`, sent back as it came.
        token = token.get("token")
    if not isinstance(token, str):
        raise CheckFailed("missing")
    try:
        return puzzles.nonce_of(token.strip()), float(answer)
    except SignatureExpired:
        raise CheckFailed("expired") from None
    except BadSignature:
        raise CheckFailed("unknown") from None
    except (TypeError, ValueError, OverflowError):
        raise CheckFailed("missing") from None


def _sent(request: HttpRequest, part: str) -> Any:
    for name in NAMES:
        if value := request.headers.get(f"X-{name}-{part}"):
            return value
    fields = fields_of(request)
    for name in NAMES:
        if (value := fields.get(f"{name}_{part}")) is not None:
            return value
    return None
