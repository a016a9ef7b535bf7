"""The manifest: everything about a duel that is fixed before its first move."""

from datetime import date
from enum import StrEnum
from importlib.metadata import version

from duels.game import engine, jev, spawns
from duels.game.chain import Json

RULES_VERSION = "2048-duel-v1"
FULL_LENGTH = 2048
SPRINT_LENGTH = 256
BUILD = version("tile-arcade")


class Opponent(StrEnum):
    ENGINE = "engine"
    JEV = "jev"
    FRIEND = "friend"


LEVELS = {Opponent.ENGINE: list(engine.LEVELS), Opponent.JEV: list(jev.LEVELS), Opponent.FRIEND: []}
POLICIES = {Opponent.ENGINE: engine.VERSION, Opponent.JEV: jev.VERSION, Opponent.FRIEND: None}


def build(
    opponent: Opponent,
    level: str,
    move_cap: int,
    *,
    ranked: bool = False,
    model: str | None = None,
    provider_host: str | None = None,
    day: date | None = None,
) -> Json:
    is_jev = opponent == Opponent.JEV
    return {
        "rules": RULES_VERSION,
        "spawns": spawns.VERSION,
        "build": BUILD,
        "moveCap": move_cap,
        "opponent": opponent.value,
        "level": level or None,
        "policy": POLICIES[opponent],
        "model": model if is_jev else None,
        "providerHost": provider_host if is_jev else None,
        "rubrics": jev.rubrics(level) if is_jev else None,
        "ranked": ranked,
        "daily": day and day.isoformat(),
    }
