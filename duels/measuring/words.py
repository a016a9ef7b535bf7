"""The sentences and figures that a report's tables and its page share."""

import json
from collections.abc import Sequence
from itertools import pairwise

from django.template.defaultfilters import pluralize
from django.utils.text import get_text_list

from arcade.base.text import one_line
from arcade.base.types import Json
from duels.game.minds.prompt import TRIES, Fault
from duels.game.study import report

RULE = (
    "A bad answer is never played. The model is told what was wrong and is asked again. After "
    f"{TRIES} bad answers on one board, it has given up that game, with the score that it had."
)


def game(format_name: str, goal: int | None, moves: int) -> str:
    if goal:
        return f"the race to {goal}"
    return "the endless game" if format_name == "endless" else f"games of up to {moves:,} moves"


def heading(found: Json) -> str:
    rated = f" Ratings put {report.ANCHOR} at {report.ANCHOR_RATING}." if found["goal"] else ""
    played = game(found["format"], found["goal"], found["moves"])
    return f"2048: {played}, on {counted(found['seeds'], 'seed')}.{rated}"


def notes(found: Json) -> list[str]:
    """What a reader must know before any score."""
    policies, said = found["policies"], []
    for name in found["unfinished"]:
        count = policies[name]["games"] if name in policies else 0
        said.append(
            f"Only {count:,} of the {found['seeds']:,} games count for {name}, since it has not "
            f"finished the next one, on seed {count}."
        )
    for name, own in policies.items():
        if own["asked"] and (count := own["asked"]["gave_up"]):
            games = counted(own["games"], "game")
            said.append(f"{name} gave up {count:,} of {games} early, through bad answers.")
    return said


def shown_gaps(found: Json) -> list[Json]:
    """A model's with every other policy, and a program's with the one listed before it."""
    policies = found["policies"]
    asked = {name for name in policies if policies[name]["asked"]}
    neighbours = {*pairwise(policies)}
    return [
        gap
        for gap in found["differences"]
        if (pair := (gap["baseline"], gap["policy"])) in neighbours or asked.intersection(pair)
    ]


def about_calls(own: Json) -> str:
    asked = own["asked"]
    first, last = asked["days"][0], asked["days"][-1]
    days = f"on {first}" if first == last else f"from {first} to {last}"
    fields = ", ".join(f"{name}={json.dumps(value)}" for name, value in asked["options"].items())
    tokens = asked["input_tokens"], asked["output_tokens"]
    sentences = [
        f"It was asked with the prompt {asked['prompt']}, at {asked['server']}, {days}.",
        f"Its options were {one_line(fields)}."
        if fields
        else "It had the server's default options.",
        f"Its games took {counted(asked['calls'], 'call')}, which add up to "
        f"{_duration(asked['seconds'])}.",
        "The server did not count the tokens."
        if None in tokens
        else "They used {:,} input tokens and {:,} output tokens.".format(*tokens),
    ]
    if asked["answered_by"]:  # llama.cpp answers with the model that it has, whichever is named.
        models = get_text_list(asked["answered_by"], "and")
        sentences.insert(1, f"The server said that {models} answered.")
    return " ".join(sentences)


def about_faults(own: Json) -> list[str]:
    asked = own["asked"]
    if not (bad := sum(asked["faults"].values())):
        return ["It gave no illegal or unreadable answer."]
    kinds = ", ".join(f"{count:,} {fault_name(kind)}" for kind, count in asked["faults"].items())
    sentences = [
        f"Bad answers: {bad:,} of {asked['calls']:,}, or {bad / asked['calls']:.1%} ({kinds}).",
        RULE,
    ]
    if asked["faults"][Fault.CUT_OFF] > bad / 2:
        sentences.append("Most were cut off, so the model may need a higher limit on tokens.")
    return sentences


def about_coach(coach: Json) -> str:
    reviewed = f"The coach reviewed {counted(coach['games'], 'game')}"
    if not coach["moves"]:
        return "It made no move for the coach to review."
    differed = (
        f"would have played {coach['differed'] / coach['moves']:.0%} of the moves differently"
    )
    if coach["accuracy"] is None:
        return f"{reviewed}, and {differed}. Too little was at stake to give an accuracy."
    accuracy = f"Accuracy, which weighs each move by what was at stake, is {coach['accuracy']:.1f}%"
    return f"{reviewed}, and {differed}. {accuracy}."


def place(example: Json) -> str:
    return f"move {example['round'] + 1:,} on seed {example['seed']}"


def fault_name(kind: str) -> str:
    return kind.replace("_", " ")


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{pluralize(count)}"


def span(interval: Sequence[float] | None, shape: str = ",.0f") -> str:
    return f"{interval[0]:z{shape}} to {interval[1]:z{shape}}" if interval else "n/a"


def share(value: float, interval: Sequence[float]) -> str:
    return f"{value:.0%} ({span(interval, '.0%')})"


def pace(own: Json) -> str:
    return f"{own['ms_per_move']:,.{3 if own['ms_per_move'] < 10 else 0}f}"


def mean_score(own: Json) -> str:
    return f"{own['mean_score']:,.0f} ({span(own['ci95'])})"


def _duration(seconds: float) -> str:
    return f"{seconds:,.1f} seconds" if seconds < 120 else f"{seconds / 60:,.0f} minutes"
