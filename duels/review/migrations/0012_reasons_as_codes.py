"""Each batch is committed by itself, and a run that was cut short can be repeated."""

import re
from typing import Any

from django.apps.registry import Apps
from django.db import migrations, transaction

BATCH = 200
STORED = (("Study", "opinion"), ("Study", "early_opinion"), ("Card", "mistake"))

# Every sentence of releases 0.2.0 and 0.3.0. The coach of 0.1.0 gave no reasons.
FALLS = "from there, even good play falls {count} times? in 10."
SENTENCES = {
    "may_block": "This leaves a {percent}% chance that the next tile blocks the board.",
    "leaves_corner": "This pulls {tile} out of its corner.",
    "misses_corner": "This misses a chance to put {tile} in a corner.",
    "may_lose_corner": "The next tile could then force {tile} out of its corner.",
    "gap_by_corner": "This leaves a gap in the line that holds {tile} in its corner.",
    "misses_merge": "This passes up merging two {tile}s.",
    "breaks_link": "This parts {smaller} from {larger}.",
    "misses_link": "This misses a chance to bring {smaller} beside {larger}.",
    "walls_in": "This walls a small tile in among larger ones: the {tile} cannot merge.",
    "cramped": "This leaves {count} free cells?, where another move leaves {more}.",
    "pair_apart": "This keeps the two {tile}s far apart.",
    "no_good_place": "Then the next tile has no good place to land: " + FALLS,
    "bad_places": "Then {bad} of the {places} places for the next tile would hurt: " + FALLS,
    "unmerged": "This is likely to leave more tiles unmerged at the last move.",
}
PATTERNS = {
    code: re.compile(sentence.replace(".", r"\.").replace("{", "(?P<").replace("}", r">\d+)"))
    for code, sentence in SENTENCES.items()
}


def coded(sentence: str) -> Any:
    """One that is not known stays, and is shown as it is."""
    for code, pattern in PATTERNS.items():
        if found := pattern.fullmatch(sentence):
            return {"code": code} | {name: int(value) for name, value in found.groupdict().items()}
    return sentence


def good_moves(mistake: dict[str, Any]) -> list[str]:
    """Those that the coach of its day would not have flagged."""
    found = {move: told[mistake["measure"]] for move, told in mistake["directions"].items()}
    least = 8 if mistake["measure"] == "points" else 0.05
    return [move for move in found if round(found[mistake["better"]] - found[move], 4) < least]


def recode(stored: dict[str, Any]) -> bool:
    """An opinion, or one mistake, in place. Says whether that changed it."""
    mistakes = [stored] + [
        mistake
        for review in filter(None, stored.get("coach", []))
        for mistake in (*review.get("mistakes", []), *review.get("missed_points", []))
    ]
    worded = [mistake for mistake in mistakes if isinstance(mistake.get("reason"), str)]
    for mistake in worded:
        mistake["reason"] = coded(mistake["reason"])
    measured = [
        mistake for mistake in mistakes if "directions" in mistake and "good" not in mistake
    ]
    for mistake in measured:
        mistake["good"] = good_moves(mistake)
    return bool(worded or measured)


def to_codes(apps: Apps, schema_editor: object) -> None:
    for model, column in STORED:
        rows = apps.get_model("review", model).objects
        left = filled = rows.exclude(**{column: None}).order_by("pk").values_list("pk", column)
        while batch := list(left[:BATCH]):
            with transaction.atomic():
                for key, stored in batch:
                    if recode(stored):
                        rows.filter(pk=key).update(**{column: stored})
            left = filled.filter(pk__gt=batch[-1][0])


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("review", "0011_job_language")]

    operations = [migrations.RunPython(to_codes, migrations.RunPython.noop)]
