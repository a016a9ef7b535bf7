"""A report as one HTML file, which loads nothing else and runs no script."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from django.core.management import CommandError
from django.template import Context, Engine

from arcade.base.types import Json
from duels.measuring import words
from duels.measuring.files import make_folder, writing_to

MOST_DOTS = 200  # Of a policy's games.
MARK = '<meta name="generator" content="tile-arcade bench">'


class Axis(NamedTuple):
    """Places figures along a chart, in percent of its width."""

    low: float
    high: float

    def at(self, value: float) -> float:
        return round(100 * (value - self.low) / ((self.high - self.low) or 1), 2)

    def row(
        self, label: str, value: float, interval: Sequence[float] | None, **more: object
    ) -> Json:
        start, end = map(self.at, interval or (value, value))
        return {"label": label, "at": self.at(value), "start": start, "width": end - start, **more}


SHARES = Axis(0, 1)


def prepare(path: Path) -> None:
    make_folder(path.parent)
    with writing_to(path):
        if path.exists() and (held := path.read_bytes()) and MARK.encode() not in held:
            raise CommandError(f"{path} is not a page that bench wrote. Choose another --html.")


def write(path: Path, found: Json) -> None:
    policies, gaps = found["policies"], words.shown_gaps(found)
    models_first = sorted(policies, key=lambda name: not policies[name]["asked"])
    context = {
        "heading": words.heading(found),
        "notes": words.notes(found),
        "races": _races(policies) if found["goal"] else None,
        "scores": _scores(policies),
        "gaps": gaps and (_wins(gaps) if found["goal"] else _score_gaps(gaps)),
        "policies": [_policy(name, policies[name]) for name in models_first],
    }
    template = Engine(dirs=[str(Path(__file__).parent / "pages")]).get_template("report.html")
    path.write_text(template.render(Context(context, use_l10n=False)), encoding="utf-8")


def _scores(policies: Json) -> Json:
    axis = Axis(0, max(max(own["scores"] + (own["ci95"] or [])) for own in policies.values()))
    rows = [
        axis.row(
            name,
            own["mean_score"],
            own["ci95"],
            figure=words.mean_score(own),
            dots=[axis.at(score) for score in own["scores"][:MOST_DOTS]],
            is_asked=bool(own["asked"]),
        )
        for name, own in policies.items()
    ]
    return {"rows": rows, "ticks": ["0", f"{axis.high / 2:,.0f}", f"{axis.high:,.0f}"]}


def _races(policies: Json) -> Json:
    rows = [
        _share(name, own["summit_rate"], own["summit_ci95"], note=f"Its rating is {own['rating']}.")
        | {"is_asked": bool(own["asked"])}
        for name, own in policies.items()
    ]
    return _shares(rows)


def _score_gaps(gaps: list[Json]) -> Json:
    widest = max(abs(end) for gap in gaps for end in gap["ci95"] or [gap["mean"]]) or 1
    rows = [
        Axis(-widest, widest).row(
            f"{gap['policy']} minus {gap['baseline']}",
            gap["mean"],
            gap["ci95"],
            figure=f"{gap['mean']:+z,.0f} ({words.span(gap['ci95'])})",
            note=gap["verdict"],
        )
        for gap in gaps
    ]
    return {"rows": rows, "ticks": [f"{-widest:,.0f}", "0", f"{widest:+,.0f}"], "has_middle": True}


def _wins(gaps: list[Json]) -> Json:
    rows = [
        _share(
            f"Wins of {gap['policy']} against {gap['baseline']}",
            gap["win_rate"],
            gap["win_ci95"],
            note=gap["verdict"],
        )
        for gap in gaps
    ]
    return _shares(rows) | {"has_middle": True}


def _share(label: str, share: float, interval: list[float], **more: object) -> Json:
    return SHARES.row(label, share, interval, figure=words.share(share, interval), **more)


def _shares(rows: list[Json]) -> Json:
    return {"rows": rows, "ticks": ["0%", "50%", "100%"]}


def _policy(name: str, own: Json) -> Json:
    asked, tiles = own["asked"], own["top_tiles"]
    return {
        "name": name,
        "is_asked": bool(asked),
        "about": [words.about_calls(own), *words.about_faults(own)] if asked else [],
        "pace": f"A game lasted {own['mean_moves']:,.0f} moves on average, "
        f"at {words.pace(own)} ms a move.",
        "examples": [
            each | {"kind": words.fault_name(each["fault"]), "place": words.place(each)}
            for each in (asked["examples"] if asked else [])
        ],
        "tiles": _shares(
            [_share(tile, made["share"], made["ci95"]) for tile, made in tiles.items()]
        ),
        "coach": words.about_coach(own["coach"]),
        "habits": [
            habit | {"percent": f"{habit['share']:.0%}", "place": words.place(habit)}
            for habit in own["coach"]["habits"]
        ],
    }
