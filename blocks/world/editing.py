"""The one way in which players change blocks: every check, then all of the change or none."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from blocks.world.crafting import amounts, first_step, require_materials
from blocks.world.errors import CommandFailed
from blocks.world.geometry import Blocks, Box, Mask, Owners, Point, beside
from blocks.world.grid import NOBODY
from blocks.world.limits import CHANGES_PER_REQUEST, REACH, SPAWN_GUARD
from blocks.world.moving import settled, way_to
from blocks.world.tables import AIR, BLOCKS, MINABLE, NEEDS_PICKAXE, SIGN, SOLID, WATER
from blocks.world.turn import Turn
from blocks.world.words import quoted

UNCHANGED = 255  # In a pattern of wanted blocks: leave this cell as it is.


@dataclass
class Outcome:
    changed: int
    where: Box | None
    used: dict[str, int]
    gained: dict[str, int]
    flooded: int
    fell_to: Point | None

    @property
    def gains(self) -> str:
        return ", ".join(f"+{count} {item}" for item, count in self.gained.items())

    @property
    def aftermath(self) -> str:
        water = f" Water filled {self.flooded} of the dug cells." if self.flooded else ""
        return water + (f" You dropped to {self.fell_to}." if self.fell_to else "")

    @property
    def summary(self) -> str:
        if not self.changed:
            return "Nothing changed."
        used = f" Used {amounts(self.used)}." if self.used else ""
        gained = f" Collected {self.gains}." if self.gained else ""
        blocks = "1 block" if self.changed == 1 else f"{self.changed} blocks"
        return f"Changed {blocks} at {self.where}.{used}{gained}{self.aftermath}"

    @property
    def data(self) -> dict[str, object]:
        corners = {"from": self.where.low, "to": self.where.high} if self.where else {}
        return {"changed": self.changed, **corners, "used": self.used, "gained": self.gained}


def tally(blocks: Blocks) -> dict[int, int]:
    return {block: n for block, n in enumerate(np.bincount(blocks.ravel()).tolist()) if n}


def others_property(turn: Turn, owners: Owners) -> Mask:
    """Cells placed by players who do not trust this one."""
    foreign: Mask = (owners != NOBODY) & (owners != turn.me.id)
    if foreign.any():
        foreign[foreign] = ~np.isin(owners[foreign], list(turn.society.trusting))
    return foreign


class Site:
    """A box that a command is about to change."""

    def __init__(self, turn: Turn, box: Box) -> None:
        self.turn, self.box = turn, box
        self.blocks, self.owners = turn.grid.blocks(box), turn.grid.owners(box)
        self.open: Mask = (self.blocks == AIR) | (self.blocks == WATER)

    def obstacles(self) -> dict[str, Mask]:
        """The cells that this player may not change, by reason."""
        return {
            "by the spawn": self.box.mask_of(self.turn.spawn_guard),
            "bedrock": ~MINABLE[self.blocks] & ~self.open,
            "protected": others_property(self.turn, self.owners),
            "needing a pickaxe": NEEDS_PICKAXE[self.blocks] & (not self.turn.inventory["pickaxe"]),
        }

    def change(self, wanted: Blocks, refusal: str) -> Outcome:
        """Make the box match a pattern, or raise with `refusal` and the reason."""
        result = np.where(wanted == UNCHANGED, self.blocks, wanted)
        self._let_water_in(result)
        changing: Mask = result != self.blocks
        if not changing.any():
            return Outcome(0, None, {}, {}, 0, None)
        placing = changing & (result != AIR) & (result != WATER)
        used = {BLOCKS[block].name: n for block, n in tally(result[placing]).items()}
        used.pop("sign", None)

        where, changed = self.box.bounds_of(changing), int(changing.sum())
        self.require_reach(where, refusal)
        self._require_permission(changing, refusal)
        self._require_nobody_inside(placing & SOLID[result], refusal)
        require_materials(self.turn, used, refusal)
        self._require_allowance(changed, refusal)

        turn, mining = self.turn, changing & ~self.open
        gained = self._drops(mining)
        turn.inventory.subtract(used)
        turn.inventory.update(gained)
        turn.changed += changed
        turn.mined += int(mining.sum())
        turn.placed += sum(used.values())
        turn.signs.update(dict.fromkeys(self.box.points(mining & (self.blocks == SIGN))))
        owners = self.owners.copy()
        owners[changing], owners[placing] = NOBODY, turn.me.id
        turn.grid.write(self.box, result, owners)
        flooded = int((changing & (result == WATER)).sum())
        return Outcome(changed, where, used, gained, flooded, self._drop_players(where))

    def _let_water_in(self, result: Blocks) -> None:
        """Cells dug beside or under water fill, and so do the cells dug with them."""
        dug = (result == AIR) & (self.blocks != AIR)
        if not dug.any():
            return
        area = self.box.grown(1)
        inside = self.box.within(area)
        water = self.turn.grid.blocks(area) == WATER
        water[inside] = result == WATER
        while (filling := beside(water, above=False)[inside] & dug & ~water[inside]).any():
            water[inside] |= filling
        result[water[inside]] = WATER

    def require_reach(self, where: Box, refusal: str) -> None:
        me = self.turn.me.at
        farthest = max(where, key=me.steps_to)
        if me.steps_to(farthest) <= REACH:
            return
        reason = (
            f"{refusal}: {farthest} is out of reach. You are at {me}, "
            f"and reach {REACH} blocks on each axis."
        )
        if max(where.shape) > 2 * REACH + 1:
            raise CommandFailed(f"{reason} Split it into parts of {2 * REACH + 1} or less.", "look")
        remedy = way_to(self.turn, where)
        how = {"clear": " Dig down to it.", "place": " To climb, place a block and goto its x z."}
        raise CommandFailed(reason + how.get(remedy.split()[0], ""), remedy)

    def _require_permission(self, changing: Mask, refusal: str) -> None:
        turn = self.turn
        for obstacle, cells in self.obstacles().items():
            point = next(self.box.points(cells & changing), None)
            if point is None:
                continue
            what = f"{refusal}: the {BLOCKS[turn.grid.block_at(point)].name} at {point}"
            if obstacle == "by the spawn":
                raise CommandFailed(
                    f"{refusal}: {point} is within {SPAWN_GUARD} columns of the spawn, "
                    "where nobody can change a block.",
                    f"goto {turn.spawn.x} {turn.spawn.z + SPAWN_GUARD + REACH + 1}",
                )
            if obstacle == "protected":
                name = turn.society.name_of(turn.grid.owner_at(point))
                owner = quoted(name) if name else "another player"
                raise CommandFailed(
                    f"{what} is protected. It belongs to {owner}, who would have to trust you.",
                    f"scan {point.y}",
                )
            if obstacle == "bedrock":
                raise CommandFailed(f"{what} cannot be mined. Stay above y 0.", "look")
            raise CommandFailed(f"{what} needs a pickaxe.", first_step(turn, "pickaxe", 1))

    def _require_nobody_inside(self, solid: Mask, refusal: str) -> None:
        if not solid.any():
            return
        turn, low = self.turn, self.box.low
        for figure in [turn.me, *turn.society.online]:
            for cell in (figure.at, figure.at.moved(y=1)):
                if self.box.holds(cell) and solid[cell.x - low.x, cell.y - low.y, cell.z - low.z]:
                    if figure is turn.me:
                        reason = f"{refusal}: you are standing in {cell}."
                        raise CommandFailed(reason, way_to(turn, self.box))
                    reason = f"{refusal}: {quoted(figure.name)} is standing in {cell}."
                    raise CommandFailed(reason, "players")

    def _require_allowance(self, changed: int, refusal: str) -> None:
        if self.turn.changed + changed > CHANGES_PER_REQUEST:
            raise CommandFailed(
                f"{refusal}: one request may change at most {CHANGES_PER_REQUEST:,} blocks, and "
                f"this one has changed {self.turn.changed:,}. Send it again in your next request."
            )

    def _drops(self, mining: Mask) -> dict[str, int]:
        drops: Counter[str] = Counter()
        natural = tally(self.blocks[mining & (self.owners == NOBODY)])
        for number, count in tally(self.blocks[mining]).items():
            item, each = BLOCKS[number].drop
            drops[item] += each * count
            if bonus := BLOCKS[number].bonus:
                tries = range(natural.get(number, 0))
                drops[bonus.item] += sum(self.turn.rng.random() * bonus.one_in < 1 for _ in tries)
        return dict(+drops)

    def _drop_players(self, where: Box) -> Point | None:
        """Let fall whoever has lost their ground. Returns where this player landed, if they did."""
        turn, before = self.turn, self.turn.me.at
        for figure in [turn.me, *turn.society.online]:
            if where.holds(figure.at.moved(y=-1)):
                figure.at = settled(turn.grid, figure.at)
                if figure is not turn.me:
                    turn.fallen[figure.id] = figure
        return None if turn.me.at == before else turn.me.at
