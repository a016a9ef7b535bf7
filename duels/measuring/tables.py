"""A report as text, and the sentences that its page shares."""

import json
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from arcade.base.text import one_line
from arcade.base.types import Json
from duels.game.minds.prompt import TRIES, Fault
from duels.game.study import report

WIDTH = 100
TILES_SHOWN = 3  # A policy's highest.
RULE = (
    "A bad answer is never played. The model is told what was wrong and is asked again. After "
    f"{TRIES} bad answers on one board, it has given up that game, with the score that it had."
)


def of(found: Json) -> str:
    policies, gaps = found["policies"], shown_gaps(found)
    parts = [
        _paragraphs([heading(found), *notes(found)]),
        _races(policies) if found["goal"] else _scores(policies),
        _top_tiles(policies),
        (_wins if found["goal"] else _gaps)(gaps) if gaps else "",
        _paragraphs(_verdicts(gaps)),
    ]
    for name, own in policies.items():
        if own["asked"]:
            sentences = [about_calls(own), *about_faults(own), about_coach(own["coach"])]
            sentences += [about_habit(habit) for habit in own["coach"]["habits"]]
            parts.append(f"{name}\n{_paragraphs(sentences, '  ')}")
    return "\n\n".join(filter(None, parts))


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
    finished = {name: own["games"] for name, own in found["policies"].items()}
    return [
        f"Only {count:,} of the {found['seeds']:,} games count for {name}, since it has not "
        f"finished the next one, on seed {count}."
        for name in found["unfinished"]
        for count in [finished.get(name, 0)]
    ] + [
        f"{name} gave up {count:,} of {counted(own['games'], 'game')} early, through bad answers."
        for name, own in found["policies"].items()
        if own["asked"] and (count := own["asked"]["gave_up"])
    ]


def shown_gaps(found: Json) -> list[Json]:
    """A model's with every other policy, and a program's with the one listed before it."""
    policies = found["policies"]
    asked, neighbours = (
        {name for name in policies if policies[name]["asked"]},
        {*pairwise(policies)},
    )
    return [
        gap
        for gap in found["differences"]
        if (pair := (gap["baseline"], gap["policy"])) in neighbours or asked.intersection(pair)
    ]


def _verdicts(gaps: list[Json]) -> list[str]:
    """With one sentence for all those that a policy is known to beat."""
    beaten = defaultdict(list)
    for gap in gaps:
        if better := gap["better"]:
            beaten[better].append(gap["baseline"] if better == gap["policy"] else gap["policy"])
    return [
        *(f"{name} plays better than {_listed(worse)}." for name, worse in beaten.items()),
        *(gap["verdict"] for gap in gaps if not gap["better"]),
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
        sentences.insert(1, f"The server said that {_listed(asked['answered_by'])} answered.")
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


def about_habit(habit: Json) -> str:
    return f"{habit['share']:.0%} of those were like {place(habit)}: “{habit['reason']}”"


def place(example: Json) -> str:
    return f"move {example['round'] + 1:,} on seed {example['seed']}"


def fault_name(kind: str) -> str:
    return kind.replace("_", " ")


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def span(interval: Sequence[float] | None, shape: str = ",.0f") -> str:
    return f"{interval[0]:z{shape}} to {interval[1]:z{shape}}" if interval else "n/a"


def share(value: float, interval: Sequence[float]) -> str:
    return f"{value:.0%} ({span(interval, '.0%')})"


def pace(own: Json) -> str:
    return f"{own['ms_per_move']:,.{3 if own['ms_per_move'] < 10 else 0}f}"


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _duration(seconds: float) -> str:
    return f"{seconds:,.1f} seconds" if seconds < 120 else f"{seconds / 60:,.0f} minutes"


def _scores(policies: Json) -> str:
    rows = (
        (
            name,
            f"{own['mean_score']:,.0f}",
            span(own["ci95"]),
            f"{own['mean_moves']:,.0f}",
            *_marks(own),
        )
        for name, own in policies.items()
    )
    return _grid(("Policy", "Mean score", "95% interval", "Moves", "Accuracy", "ms a move"), rows)


def _races(policies: Json) -> str:
    rows = (
        (
            name,
            share(own["summit_rate"], own["summit_ci95"]),
            f"{own['median_summit_moves']:g}" if own["median_summit_moves"] else "n/a",
            str(own["rating"]),
            f"{own['mean_score']:,.0f} ({span(own['ci95'])})",
            *_marks(own),
        )
        for name, own in policies.items()
    )
    return _grid(
        (
            "Policy",
            "Made the goal",
            "Median moves",
            "Rating",
            "Mean score",
            "Accuracy",
            "ms a move",
        ),
        rows,
    )


def _marks(own: Json) -> tuple[str, str]:
    accuracy = own["coach"]["accuracy"]
    return "n/a" if accuracy is None else f"{accuracy:.1f}%", pace(own)


def _top_tiles(policies: Json) -> str:
    rows = (
        (name, *(f"{tile}: {share(made['share'], made['ci95'])}" for tile, made in highest))
        for name, own in policies.items()
        for highest in [list(own["top_tiles"].items())[-TILES_SHOWN:]]
    )
    return f"Games that made each top tile, with 95% intervals\n{_grid((), rows, '<')}"


def _gaps(gaps: list[Json]) -> str:
    rows = (
        (
            f"{gap['policy']} - {gap['baseline']}",
            f"{gap['mean']:+z,.0f}",
            span(gap["ci95"]),
            share(gap["win_rate"], gap["win_ci95"]),
        )
        for gap in gaps
    )
    return _grid(("Paired difference", "Score", "95% interval", "Wins"), rows)


def _wins(gaps: list[Json]) -> str:
    rows = (
        (f"{gap['policy']} against {gap['baseline']}", share(gap["win_rate"], gap["win_ci95"]))
        for gap in gaps
    )
    return _grid(("On the same seed", "Races won"), rows)


def _grid(head: Sequence[str], body: Iterable[Sequence[str]], side: str = ">") -> str:
    rows = [row for row in (head, *body) if row]
    widths = [max(len(row[at]) for row in rows if row[at:]) for at in range(max(map(len, rows)))]
    lines = (
        "   ".join(f"{cell:{side if at else '<'}{widths[at]}}" for at, cell in enumerate(row))
        for row in rows
    )
    return "\n".join(map(str.rstrip, lines))


def _paragraphs(texts: Iterable[str], indent: str = "") -> str:
    wrapper = textwrap.TextWrapper(
        WIDTH, indent, indent + "  ", break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(map(wrapper.fill, texts))
