"""Asks Jev for a move, just as a duel does."""

from collections.abc import Sequence

from django.conf import settings

from arcade.base.types import Json
from duels.game.minds import jev
from duels.game.minds.prompt import Fault
from duels.game.record import manifest
from duels.game.record.manifest import Opponent
from duels.game.rules import formats
from duels.game.rules.board import Board
from duels.game.rules.formats import Format
from duels.game.study import bench
from duels.machines.jev import Attempt
from duels.machines.typesafe import TypeSafe
from duels.measuring.answers import Answer, Saved
from duels.measuring.errors import Stopped, Unavailable

POLICIES = {"jev" if level == "jev" else f"jev-{level}": level for level in jev.LEVELS}


def ask(
    client: TypeSafe, level: str, format_: Format, number: int, board: Board, _: Sequence[Fault]
) -> Answer:
    """Jev only grades the legal moves, so an answer that cannot be used is the service's fault."""
    model, rubrics = settings.JEV_MODEL, jev.rubrics(level)
    state = jev.build_state(board, level, format_.move_cap)
    reply = client.ask(jev.build_request(model, state, rubrics))
    attempt = Attempt.read(reply, model, state, rubrics)
    if attempt.response is None:
        cause = f"Jev failed. {reply.explain(attempt.error or '')}"
        if reply.error and not reply.retryable:
            raise Stopped(cause)
        raise Unavailable(
            cause, reply.retry_after, may_be_wrong_address=reply.status in (None, 200)
        )
    event = attempt.as_event(board.round, 1)
    usage = event["usage"] or {}
    return Answer(
        seed=number,
        round=board.round,
        move=jev.choose(state, attempt.response, rubrics),
        input_tokens=usage.get("input_tokens"),
        output_tokens=usage.get("output_tokens"),
        answered_by=attempt.response["model"],
        attempt=event,
    )


def bundle(saved: Saved, number: int, game: bench.Run) -> Json:
    name, format_, seed = saved.terms.policy, saved.format, bench.seed_number(number)
    if format_.rules == formats.ENDLESS:  # A journal has a seat for Jev only beside a rival.
        return bench.bundle(name, game, seed, format_)
    terms = manifest.build(
        Opponent.JEV,
        POLICIES[name],
        format_.move_cap,
        rules=format_.rules,
        model=saved.terms.options["model"],
        provider_host=saved.terms.server,
    )
    attempts = [answer.attempt for answer in saved.answers[number] if answer.attempt]
    return bench.jev_bundle(name, game, seed, terms, attempts)
