"""What one request's commands can see and change."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from blocks.world.errors import CommandFailed
from blocks.world.geometry import Box, Point
from blocks.world.grid import Grid
from blocks.world.limits import COMMON, SPAWN_GUARD
from blocks.world.words import quoted

if TYPE_CHECKING:
    from blocks.world.land import Neighbourhood


@dataclass
class Figure:
    """A player as others see them. `id` is what the grid stores as a block's owner."""

    id: int
    name: str
    at: Point


class SignText(NamedTuple):
    author: str
    text: str


class Gift(NamedTuple):
    receiver: Figure
    item: str
    amount: int


class Alteration(NamedTuple):
    """Blocks that were taken from another player's build, placed at it, or dug at it."""

    blocks: int
    where: Box

    def plus(self, other: "Alteration | None") -> "Alteration":
        return (
            Alteration(self.blocks + other.blocks, self.where.joined(other.where))
            if other
            else self
        )


class Reply(NamedTuple):
    message: str
    data: dict[str, Any] | None = None


class Society(Protocol):
    """The other players and their signs, as they were when the request began."""

    @property
    def online(self) -> list[Figure]:
        """Everyone else who is online. A turn moves these figures when their ground is mined."""

    @property
    def trusting(self) -> set[int]:
        """Those whose blocks this player may change."""

    @property
    def trusted(self) -> Mapping[int, str]:
        """Those who may change this player's blocks, with their names."""

    @property
    def helpers(self) -> set[int]:
        """Those who have ever built on this player's land by their trust."""

    @property
    def hosts(self) -> set[int]:
        """Those on whose land this player has."""

    @property
    def own_signs(self) -> set[Point]: ...

    def named(self, name: str) -> Figure | None: ...

    def trustee(self, name: str) -> Figure | None:
        """One whom this player trusts, even if hidden, so that trust can always be ended."""

    def name_of(self, owner: int) -> str | None:
        """None for an owner who may not be named."""

    def require_chat(self, lines: int) -> None:
        """Raise `CommandFailed` unless this player's day has room for so many more lines."""

    def signs_at(self, points: list[Point]) -> dict[Point, SignText]: ...


@dataclass
class Turn:
    """Commands check everything first and then change this; the caller stores the outcome."""

    grid: Grid
    spawn: Point
    me: Figure
    inventory: Counter[str]
    society: Society
    rng: Random
    score: int  # When the request began.

    is_trial: bool = False
    lent: Counter[str] | None = None  # In a dry run: what the commands needed, and did not have.

    changed: int = 0
    surveys: int = 0
    mined: int = 0
    placed: int = 0
    crafted: int = 0
    said: list[str] = field(default_factory=list)
    gifts: list[Gift] = field(default_factory=list)
    signs: dict[Point, str | None] = field(default_factory=dict)  # None: taken down.
    trust: dict[int, str | None] = field(default_factory=dict)  # A name grants, None ends.
    fallen: dict[int, Figure] = field(default_factory=dict)
    # By the build's owner, and "took", "placed" or "dug".
    alterations: dict[tuple[int, str], Alteration] = field(default_factory=dict)
    changed_within: Box | None = None
    neighbourhoods: dict[tuple[int, ...], "Neighbourhood"] = field(default_factory=dict)

    @property
    def spawn_guard(self) -> Box:
        return Box.columns(self.spawn.x, self.spawn.z, SPAWN_GUARD)

    @property
    def common(self) -> Box:
        return Box.columns(self.spawn.x, self.spawn.z, COMMON)

    @property
    def carried(self) -> dict[str, int]:
        return {item: count for item, count in sorted(self.inventory.items()) if count}

    def called(self, owner: int) -> str:
        name = self.society.name_of(owner)
        return quoted(name) if name else "another player"

    def other_player(self, name: str) -> Figure:
        if name == self.me.name.lower():
            raise CommandFailed("That is you. Name another player.", "players")
        if figure := self.society.named(name):
            return figure
        raise CommandFailed(f"There is no player called {quoted(name[:40])}.", "players")
