"""Heats: drawing their seeds, entering them, and ending those that end early."""

from datetime import date
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.base.errors import InvalidChoice
from arcade.base.types import Json
from duels import seeds
from duels.actions.starting import begin
from duels.game.record import chain, manifest
from duels.game.record.manifest import Opponent
from duels.game.rules.formats import CLASSIC, FORMATS, FULL_LENGTH
from duels.models import Duel, DuelKind, Heat, Visibility, end_of


def draw(rules: str, day: date | None = None) -> Json:
    """A new heat's fields."""
    seed = seeds.new_seed()
    opponent, level = (Opponent.ENGINE, Heat.LEVEL) if rules == CLASSIC else (None, "")
    terms = manifest.build(opponent, level, FORMATS[rules].move_cap, rules=rules, day=day)
    return {
        "manifest": terms,
        "commitment": chain.commitment(terms, seed),
        "sealed_seed": seeds.seal(seed),
        "ends_at": end_of(day) if day else Heat.UNTIL_ENDED,
    }


def enter_heat(
    player: Player, heat: Heat, ladder: str, move_cap: int = FULL_LENGTH, **more: Any
) -> Duel:
    """With a `ladder`, this is the one attempt that counts."""
    if not heat.sealed_seed:
        raise InvalidChoice(
            _("That day can no longer be played, since the site has lost the key to its tiles.")
        )
    terms = heat.manifest | {"moveCap": min(move_cap, heat.manifest["moveCap"])}
    if heat.is_over:  # Until then, an entry must have the commitment that the heat published.
        terms |= dict.fromkeys(["opponent", "level", "policy"])
    return begin(
        player,
        terms,
        seeds.unseal(heat.sealed_seed),
        kind=DuelKind.DAILY if heat.day else DuelKind.NIGHT,
        heat_id=heat.pk,
        day=heat.day,
        embargoed_until=heat.ends_at,
        ladder=ladder,
        visibility=Visibility.PRIVATE if heat.day else Visibility.LINK,
        **more,
    )


def end(heat: Heat) -> None:
    """For a heat that nobody is playing, or can still enter."""
    heat.ends_at = timezone.now()
    heat.save(update_fields=["ends_at"])
    heat.duels.all().lock()
    heat.duels.update(embargoed_until=heat.ends_at)
