"""Heats: drawing their seeds, and ending those that end early."""

from datetime import UTC, date, datetime

from django.utils import timezone

from arcade.base.types import Json
from duels import seeds, signals
from duels.game.record import chain, manifest
from duels.game.record.manifest import Opponent
from duels.game.rules.formats import FORMATS
from duels.models import Heat, end_of

LEVEL = "hard"  # Of the engine, which plays beside each entrant.
UNTIL_ENDED = datetime(9000, 1, 1, tzinfo=UTC)


def draw(rules: str, day: date | None = None) -> Json:
    """A new heat's fields."""
    seed = seeds.new_seed()
    terms = manifest.build(Opponent.ENGINE, LEVEL, FORMATS[rules].move_cap, rules=rules, day=day)
    return {
        "manifest": terms,
        "commitment": chain.commitment(terms, seed),
        "sealed_seed": seeds.seal(seed),
        "ends_at": end_of(day) if day else UNTIL_ENDED,
    }


def end(heat: Heat) -> None:
    """For a heat that nobody is playing, or can still enter."""
    heat.ends_at = timezone.now()
    heat.save(update_fields=["ends_at"])
    heat.duels.all().lock()
    heat.duels.update(embargoed_until=heat.ends_at)
    signals.heat_ended.send(Heat, heat=heat)
