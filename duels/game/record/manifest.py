"""The manifest: everything about a duel that is fixed before its first move."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from importlib.metadata import version

from arcade.base.types import Json
from duels.game.minds import engine, jev
from duels.game.rules import formats, spawns

BUILD = version("tile-arcade")


class Opponent(StrEnum):
    """The word, in manifests and the API, for who has the second seat."""

    ENGINE = "engine"
    JEV = "jev"
    FRIEND = "friend"
    ANYONE = "anyone"


def levels_of(opponent: Opponent, rules: str = formats.CLASSIC) -> list[str]:
    """Weakest first."""
    if opponent == Opponent.ENGINE:
        return list(engine.LADDERS[rules])
    return list(jev.LEVELS) if opponent == Opponent.JEV else []


LEVELS = {opponent: levels_of(opponent) for opponent in Opponent}  # The classic format's.


@dataclass(frozen=True)
class Machine:
    """A competitor that is no player: one level of the engine, or of Jev."""

    kind: Opponent
    level: str
    rules: str = formats.CLASSIC

    @property
    def name(self) -> str:
        return self.kind.capitalize()

    @property
    def policy(self) -> str:
        is_jev = self.kind == Opponent.JEV
        return jev.VERSION if is_jev else engine.LADDERS[self.rules][self.level].policy


def build(
    opponent: Opponent | None,
    level: str,
    move_cap: int,
    *,
    rules: str = formats.CLASSIC,
    ranked: bool = False,
    model: str | None = None,
    provider_host: str | None = None,
    day: date | None = None,
    is_guided: bool = False,
) -> Json:
    is_jev = opponent == Opponent.JEV
    return {
        "rules": rules,
        "spawns": spawns.VERSION,
        "build": BUILD,
        "moveCap": move_cap,
        "opponent": opponent and opponent.value,
        "level": level or None,
        "policy": Machine(opponent, level, rules).policy if opponent and level else None,
        "model": model if is_jev else None,
        "providerHost": provider_host if is_jev else None,
        "rubrics": jev.rubrics(level) if is_jev else None,
        "ranked": ranked,
        "daily": day and day.isoformat(),
    } | ({"guide": True} if is_guided else {})
