"""A report as text."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.utils.text import get_text_list

from arcade.base.types import Json
from duels.measuring import words

WIDTH = 100
TILES_SHOWN = 3  # A policy's highest.


def of(found: Json) -> str:
    policies, gaps = found["policies"], words.shown_gaps(found)
    parts = [
        _paragraphs([words.heading(found), *words.notes(found)]),
        _races(policies) if found["goal"] else _scores(policies),
        _top_tiles(policies),
        (_wins if found["goal"] else _gaps)(gaps) if gaps else "",
        _paragraphs(_verdicts(gaps)),
    ]
    for name, own in policies.items():
        if own["asked"]:
            sentences = [
                words.about_calls(own),
                *words.about_faults(own),
                words.about_coach(own["coach"]),
            ]
            sentences += [_about_habit(habit) for habit in own["coach"]["habits"]]
            parts.append(f"{name}\n{_paragraphs(sentences, '  ')}")
    return "\n\n".join(filter(None, parts))


def _verdicts(gaps: list[Json]) -> list[str]:
    """With one sentence for all those that a policy is known to beat."""
    beaten = defaultdict(list)
    for gap in gaps:
        if better := gap["better"]:
            beaten[better].append(gap["baseline"] if better == gap["policy"] else gap["policy"])
    return [
        *(
            f"{name} plays better than {get_text_list(worse, 'and')}."
            for name, worse in beaten.items()
        ),
        *(gap["verdict"] for gap in gaps if not gap["better"]),
    ]


def _about_habit(habit: Json) -> str:
    return f"{habit['share']:.0%} of those were like {words.place(habit)}: “{habit['reason']}”"


def _scores(policies: Json) -> str:
    rows = (
        (
            name,
            f"{own['mean_score']:,.0f}",
            words.span(own["ci95"]),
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
            words.share(own["summit_rate"], own["summit_ci95"]),
            f"{own['median_summit_moves']:g}" if own["median_summit_moves"] else "n/a",
            str(own["rating"]),
            words.mean_score(own),
            *_marks(own),
        )
        for name, own in policies.items()
    )
    head = "Policy", "Made the goal", "Median moves", "Rating", "Mean score"
    return _grid((*head, "Accuracy", "ms a move"), rows)


def _marks(own: Json) -> tuple[str, str]:
    accuracy = own["coach"]["accuracy"]
    return "n/a" if accuracy is None else f"{accuracy:.1f}%", words.pace(own)


def _top_tiles(policies: Json) -> str:
    rows = []
    for name, own in policies.items():
        tiles = own["top_tiles"].items()
        made = [f"{tile}: {words.share(each['share'], each['ci95'])}" for tile, each in tiles]
        rows.append((name, *made[-TILES_SHOWN:]))
    return f"Games that made each top tile, with 95% intervals\n{_grid((), rows, '<')}"


def _gaps(gaps: list[Json]) -> str:
    rows = (
        (
            f"{gap['policy']} - {gap['baseline']}",
            f"{gap['mean']:+z,.0f}",
            words.span(gap["ci95"]),
            words.share(gap["win_rate"], gap["win_ci95"]),
        )
        for gap in gaps
    )
    return _grid(("Paired difference", "Score", "95% interval", "Wins"), rows)


def _wins(gaps: list[Json]) -> str:
    rows = (
        (
            f"{gap['policy']} against {gap['baseline']}",
            words.share(gap["win_rate"], gap["win_ci95"]),
        )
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
