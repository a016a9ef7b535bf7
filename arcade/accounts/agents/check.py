"""The check that an agent must pass to change a game, whichever way its request comes."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, NamedTuple, TypeVar

from django.conf import settings
from django.core.signing import BadSignature, SignatureExpired
from django.db import transaction

from arcade.accounts.agents import puzzles
from arcade.accounts.agents.models import SpentPuzzle
from arcade.accounts.models import Player
from arcade.base.errors import Refusal
from arcade.base.limits import Limit
from arcade.base.types import Json

T = TypeVar("T")
Outcome = SpentPuzzle.Outcome
Atomic = Callable[[], AbstractContextManager[object]]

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


class Guess(NamedTuple):
    """A puzzle's token and its answer, as they were sent."""

    token: Any
    answer: Any


def next_puzzle() -> dict[str, dict[str, str]]:
    """Given even while the check is off, so that a client which expects one still works."""
    return dict.fromkeys((f"{name}_check" for name in NAMES), puzzles.issue())


def with_next_puzzle(reply: Json, *, failed: bool = False, only: str | None = None) -> Json:
    """With `only`, the puzzle comes under that one of `NAMES`."""
    if failed:
        advice = f"GET {settings.ARCADE_ORIGIN}/llms.txt for the rules, then try again"
        reply = {"ok": False, "next_actions": [advice]} | reply
    return reply | ({f"{only}_check": puzzles.issue()} if only else next_puzzle())


def run(agent: Player, read_guess: Callable[[], Guess], work: Callable[[], T]) -> T:
    """Do `work` in the transaction that spends the puzzle, and undo it if it is refused. That is
    how a retry can be told truly whether its first try ran."""

    def all_of_it(atomic: Atomic) -> T:
        with atomic():
            return work()

    return run_unlocked(agent, read_guess, all_of_it)


def run_unlocked(agent: Player, read_guess: Callable[[], Guess], work: Callable[[Atomic], T]) -> T:
    """For slow `work`, which starts with no transaction open. It must save in one that it begins
    with the function that it is given, since that spends the puzzle."""
    GAME_POSTS.spend(agent.pk)
    if not settings.ARCADE_AGENT_CHECK:
        return work(transaction.atomic)
    nonce, number = _understand(read_guess())
    if number != puzzles.problem_for(nonce).answer:
        _spend(nonce, Outcome.WRONG)
        raise CheckFailed("wrong")
    if spent := SpentPuzzle.objects.filter(nonce=nonce).first():
        raise _used(spent)
    has_saved = False

    @contextmanager
    def atomic() -> Iterator[None]:
        nonlocal has_saved
        with transaction.atomic():
            _spend(nonce, Outcome.RAN)
            yield
        has_saved = True

    try:
        result = work(atomic)
    except Refusal:
        _spend(nonce, Outcome.REFUSED)
        raise
    if not has_saved:  # Like a refusal, a dry run has changed nothing.
        _spend(nonce, Outcome.REFUSED)
    return result


def _spend(nonce: str, outcome: str) -> None:
    # A rival with the same puzzle waits here, on the primary key, until we commit.
    spent, is_first = SpentPuzzle.objects.get_or_create(nonce=nonce, defaults={"outcome": outcome})
    if not is_first:
        raise _used(spent)


def _used(spent: SpentPuzzle) -> CheckFailed:
    return CheckFailed("already_ran" if spent.outcome == Outcome.RAN else "used")


def _understand(guess: Guess) -> tuple[str, float]:
    token = guess.token
    if isinstance(token, dict):  # The whole of `camp_check`, sent back as it came.
        token = token.get("token")
    if not isinstance(token, str):
        raise CheckFailed("missing")
    try:
        return puzzles.nonce_of(token.strip()), float(guess.answer)
    except SignatureExpired:
        raise CheckFailed("expired") from None
    except BadSignature:
        raise CheckFailed("unknown") from None
    except (TypeError, ValueError, OverflowError):
        raise CheckFailed("missing") from None
