"""The one way in which players change blocks: every check, then all of the change or none."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from blocks.world.crafting import amounts, first_step, require_materials
from blocks.world.errors import CommandFailed, WrongPlace
from blocks.world.geometry import Blocks, Box, Mask, Owners, Point, beside
from blocks.world.grid import NOBODY
from blocks.world.hints import Cells, elsewhere, way_to
from blocks.world.land import neighbourhood
from blocks.world.limits import (
    BUILD_BLOCKS,
    CHANGES_PER_REQUEST,
    COMMON,
    LAND_MARGIN,
    REACH,
    SPAWN_GUARD,
)
from blocks.world.moving import settled
from blocks.world.tables import AIR, BLOCKS, MINABLE, NEEDS_PICKAXE, SCORES, SIGN, SOLID, WATER
from blocks.world.turn import Alteration, Turn
from blocks.world.words import quoted

UNCHANGED = 255  # In a pattern of wanted blocks: leave this cell as it is.
ON_THE_COMMON = f" Anyone may build against it: within {COMMON} columns of the spawn is common."


@dataclass
class Outcome:
    changed: int
    where: Box | None
    used: dict[str, int]
    gained: dict[str, int]
    flooded: int
    fell_to: Point | None
    on_the_common: bool
    taken_from: Counter[str | None]  # By name. None for those who may not be named.

    @property
    def gains(self) -> str:
        return ", ".join(f"+{count} {item}" for item, count in self.gained.items())

    @property
    def aftermath(self) -> str:
        taken = "".join(
            f" Took {count} placed by {quoted(name) if name else 'another player'}."
            for name, count in self.taken_from.items()
        )
        water = f" Water filled {self.flooded} of the dug cells." if self.flooded else ""
        fall = f" You dropped to {self.fell_to}." if self.fell_to else ""
        return taken + water + fall + ON_THE_COMMON * self.on_the_common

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
        taken = [{"username": name, "count": count} for name, count in self.taken_from.items()]
        return {
            "changed": self.changed,
            **corners,
            "used": self.used,
            "gained": self.gained,
            **({"taken_from": taken} if taken else {}),
        }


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
        has_pickaxe = self.turn.inventory["pickaxe"] or self.turn.lent is not None
        return {
            "by the spawn": self.box.mask_of(self.turn.spawn_guard),
            "bedrock": ~MINABLE[self.blocks] & ~self.open,
            "protected": others_property(self.turn, self.owners),
            "needing a pickaxe": NEEDS_PICKAXE[self.blocks] & (not has_pickaxe),
        }

    def change(self, wanted: Blocks, refusal: str) -> Outcome:
        """Make the box match a pattern, or raise with `refusal` and the reason."""
        result = np.where(wanted == UNCHANGED, self.blocks, wanted)
        self._let_water_in(result)
        changing: Mask = result != self.blocks
        if not changing.any():
            return Outcome(0, None, {}, {}, 0, None, False, Counter())
        placing = changing & (result != AIR) & (result != WATER)
        used = {BLOCKS[block].name: n for block, n in tally(result[placing]).items()}
        used.pop("sign", None)

        where, changed = self.box.bounds_of(changing), int(changing.sum())
        solid = placing & SOLID[result]
        self.require_reach(where, refusal, (self.box, solid))
        self.require_permission(changing, placing, refusal)
        self._require_no_siege(placing & SCORES[result], refusal)
        self._require_nobody_inside(where, solid, refusal)
        require_materials(self.turn, used, refusal)
        self._require_allowance(changed, refusal)

        turn, mining = self.turn, changing & ~self.open
        if turn.lent is not None and NEEDS_PICKAXE[self.blocks[mining]].any():
            require_materials(turn, {"pickaxe": 1}, refusal)
        gained = self._drops(mining)
        turn.inventory.subtract(used)
        turn.inventory.update(gained)
        turn.changed += changed
        turn.changed_within = where.joined(turn.changed_within or where)
        turn.mined += int(mining.sum())
        turn.placed += sum(used.values())
        turn.signs.update(dict.fromkeys(self.box.points(mining & (self.blocks == SIGN))))
        taken_from = self._note_alterations(mining, placing)
        owners = self.owners.copy()
        owners[changing], owners[placing] = NOBODY, turn.me.id
        turn.grid.write(self.box, result, owners)
        flooded = int((changing & (result == WATER)).sum())
        # Once a request, and only of what could be a build.
        warns = turn.placed - sum(used.values()) < BUILD_BLOCKS <= turn.placed
        on_the_common = warns and bool(where.clipped(turn.common).volume)
        fell_to = self._drop_players(where)
        return Outcome(changed, where, used, gained, flooded, fell_to, on_the_common, taken_from)

    def _note_alterations(self, mining: Mask, placing: Mask) -> Counter[str | None]:
        """For the owners' notices. Returns how many blocks of each one's are taken."""
        turn, taken_from = self.turn, Counter[str | None]()
        digging = mining & ~placing & (self.owners == NOBODY)
        altered = neighbourhood(turn, self.box).disturbed(self.box, placing, digging)
        for owner in set(self.owners[mining].tolist()) - {NOBODY, turn.me.id}:
            altered[owner, "took"] = taken = mining & (self.owners == owner)
            taken_from[turn.society.name_of(owner)] += int(taken.sum())
        for key, cells in altered.items():
            if cells.any():
                new = Alteration(int(cells.sum()), self.box.bounds_of(cells))
                turn.alterations[key] = new.plus(turn.alterations.get(key))
        return taken_from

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

    def require_reach(self, where: Box, refusal: str, solid: Cells | None = None) -> None:
        me = self.turn.me.at
        farthest = max(where, key=me.steps_to)
        if me.steps_to(farthest) <= REACH:
            return
        reason = (
            f"{refusal}: {farthest} is out of reach. You are at {me}, "
            f"and reach {REACH} blocks on each axis."
        )
        if max(where.shape) > 2 * REACH + 1:
            raise CommandFailed(f"{reason} Split it into parts of {2 * REACH + 1} or less.")
        raise WrongPlace(reason, way_to(self.turn, where, solid), self.box)

    def require_permission(self, changing: Mask, placing: Mask, refusal: str) -> None:
        turn, box = self.turn, self.box
        obstacles = self.obstacles()
        too_hard = obstacles.pop("needing a pickaxe")  # Last, or one would be fetched in vain.
        for obstacle, cells in obstacles.items():
            if point := next(box.points(cells & changing), None):
                raise self._refusal(obstacle, point, refusal, bool(placing.any()))
        if trespass := neighbourhood(turn, box).trespass(box, placing):
            owner, point = trespass
            raise elsewhere(
                turn,
                box,
                f"{refusal}: {point} is inside or within {LAND_MARGIN} columns of a build by "
                f"{turn.called(owner)}, who would have to trust you.",
            )
        if point := next(box.points(too_hard & changing), None):
            what = f"the {BLOCKS[turn.grid.block_at(point)].name} at {point}"
            reason = f"{refusal}: {what} needs a pickaxe."
            raise CommandFailed(reason, first_step(turn, "pickaxe", 1))

    def _refusal(self, obstacle: str, point: Point, refusal: str, places: bool) -> CommandFailed:
        turn, block = self.turn, BLOCKS[self.turn.grid.block_at(point)]
        what = f"{refusal}: the {block.name} at {point}"
        if obstacle == "bedrock":
            return CommandFailed(f"{what} cannot be mined. Stay above y 0.")
        if obstacle == "protected":
            owner = turn.called(turn.grid.owner_at(point))
            reason = f"{what} is protected. It belongs to {owner}, who would have to trust you."
        else:
            reason = (
                f"{refusal}: {point} is within {SPAWN_GUARD} columns of the spawn, "
                "where nobody can change a block."
            )
        if places:
            return elsewhere(turn, self.box, reason)
        return CommandFailed(reason, f"find {block.name}" if block.found else "help trust")

    def _require_no_siege(self, raising: Mask, refusal: str) -> None:
        if owner := neighbourhood(self.turn, self.box).walled_in(self.box, raising):
            raise CommandFailed(
                f"{refusal}: it would wall in a build by {self.turn.called(owner)}, who would "
                "have to trust you. Leave one side of it open."
            )

    def _require_nobody_inside(self, where: Box, solid: Mask, refusal: str) -> None:
        if not solid.any():
            return
        turn, low = self.turn, self.box.low
        for figure in [turn.me, *turn.society.online]:
            for cell in (figure.at, figure.at.moved(y=1)):
                if self.box.holds(cell) and solid[cell.x - low.x, cell.y - low.y, cell.z - low.z]:
                    if figure is turn.me:
                        reason = f"{refusal}: you are standing in {cell}."
                        raise WrongPlace(reason, way_to(turn, where, (self.box, solid)), self.box)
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
