"""A builder that gathers and crafts what a design takes, and then raises it a level at a time."""

from collections import Counter
from dataclasses import dataclass
from math import dist

from blocks.demo.client import Client, DemoStopped
from blocks.demo.designs import Design
from blocks.world.crafting import plan
from blocks.world.geometry import Box, Point
from blocks.world.limits import STRIDE
from blocks.world.tables import BLOCKS, ID, SOLID, SOURCES

VILLAGE_RADIUS = 30  # Trees and flowers this near the spawn are left standing.
FOUNDATION = 3
SEARCHES = 80
# Where to look next, from the spawn, when there is none of something nearby.
OUTINGS = [(45, 0), (0, 45), (-45, 0), (0, -45), (60, 60), (-60, 60), (-60, -60), (60, -60)]


@dataclass(frozen=True)
class Project:
    title: str
    design: Design
    east: int  # Of the spawn.
    south: int


class ScriptedBuilder:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.spawn = Point(**client.get("state")["world"]["spawn"])

    def held(self, item: str) -> int:
        return int(self.client.player["inventory"].get(item, 0))

    def route(self, x: int, z: int) -> list[str]:
        here = self.client.player
        return [f"goto {x} {z}"] * (int(dist((here["x"], here["z"]), (x, z))) // (STRIDE - 4) + 1)

    def complete(self, project: Project) -> None:
        centre = self.spawn.moved(project.east, -1, project.south)
        cells = {centre.moved(*cell): block for cell, block in project.design.items()}
        signpost = centre.moved(2, 1, max(z for _, y, z in project.design if y < 2) + 1)
        scan = f"scan {signpost.typed} {signpost.typed}"
        if "!" in self.client.run(*self.route(centre.x, centre.z), scan)[-1]["data"]["legend"]:
            return  # Built on an earlier run.

        self.client.run(f"say Off to gather materials for {project.title}.")
        if not self.held("pickaxe"):
            self.obtain(Counter(pickaxe=1))
        footing = [at for at in cells if at.y == centre.y]
        self.obtain(Counter(cells.values()) + Counter(cobblestone=FOUNDATION * len(footing) + 1))
        self.client.run(*self.route(centre.x, centre.z), f"say Starting on {project.title}.")
        self.prepare(centre, list(cells), footing)
        for y in range(centre.y, max(at.y for at in cells) + 1):
            self.raise_level(centre, cells, y)
        self.client.run(
            f"goto {signpost.moved(-2, 0, 1).typed}",
            f"mine {signpost.typed}",
            f"sign {signpost.typed} {project.title.capitalize()}, built by a demo script",
            f"goto {signpost.x - 5} {signpost.z + 2}",
            f"say I have finished {project.title}. Come and look!",
        )

    def obtain(self, wanted: Counter[str]) -> None:
        raw, steps = plan(wanted)
        for item, count in raw.items():
            self.gather(item, count)
        if steps:
            self.client.run(*steps)

    def gather(self, item: str, count: int) -> None:
        for search in range(SEARCHES):
            if (short := count - self.held(item)) <= 0:
                return
            found = self.client.run(f"find {SOURCES[item].name} 50")[0]["data"]["found"]
            places = [Point(row["x"], row["y"], row["z"]) for row in found if row["natural"]]
            if item in ("log", "flower"):
                places = [at for at in places if dist(at, self.spawn) > VILLAGE_RADIUS]
            if places:
                self.client.run(
                    *self.route(places[0].x, places[0].z), *_harvest(item, places, short)
                )
            if count - self.held(item) == short:
                east, south = OUTINGS[search % len(OUTINGS)]
                self.client.run(*self.route(self.spawn.x + east, self.spawn.z + south))
        raise DemoStopped(f"Could not find {count} {item}.")

    def prepare(self, centre: Point, cells: list[Point], footing: list[Point]) -> None:
        """Open the site to the sky, and underpin the floor where the ground falls away."""
        width, _, depth = (max(abs(at[i] - centre[i]) for at in cells) for i in range(3))
        levels = [
            f"clear {centre.moved(-width, y, -depth).typed} {centre.moved(width, y, depth).typed}"
            for y in range(20, 0, -1)
        ]
        aside, stand = f"goto {centre.moved(2, 1).typed}", f"goto {centre.moved(y=1).typed}"
        perch = f"fill {centre.moved(y=-FOUNDATION).typed} {centre.typed} cobblestone replace"
        self.client.run(*levels, aside, perch, stand, *levels)
        piles = [
            f"fill {at.moved(y=-FOUNDATION).typed} {at.moved(y=-1).typed} cobblestone"
            for at in footing
        ]
        self.client.run(*piles[:200])

    def raise_level(self, centre: Point, cells: dict[Point, str], y: int) -> None:
        """Work from the highest floor so far that has headroom, as reach requires."""
        solid = {at.y for at, block in cells.items() if at[::2] == centre[::2] and SOLID[ID[block]]}
        floors = [level for level in solid if level < y and not solid & {level + 1, level + 2}]
        stand = centre._replace(y=max(floors, default=centre.y) + 1)
        blueprint = _blueprint({at: block for at, block in cells.items() if at.y == y})
        for _ in range(20):  # Someone may be standing in the way, and may move on.
            *_, built = self.client.run(f"goto {stand.typed}", blueprint)
            if built["ok"]:
                return
        raise DemoStopped(built["message"])


def _harvest(item: str, places: list[Point], short: int) -> list[str]:
    """Commands that take some of what was found and leave the view unspoilt."""
    first = places[0]
    if item == "log":  # The whole tree, and a sapling in its place.
        root = min((at for at in places if at[::2] == first[::2]), key=lambda at: at.y)
        crown = f"{root.moved(-2, 2, -2).typed} {root.moved(2, 9, 2).typed}"
        trunk = f"{root.typed} {root.moved(y=1).typed}"
        return [f"clear {crown}", f"clear {trunk}", f"place {root.typed} sapling"]
    if item == "cobblestone":  # A cave, well under the turf.
        depths = range(10, 5, -1)[: short // 100 + 1]
        return [*(f"clear ~-5 ~-{y} ~-5 ~5 ~-{y} ~5" for y in depths), "goto ~11 ~"]
    if item in ("sand", "clay", "gravel", "snow"):  # From under the surface, where there is some.
        tops = {at[::2]: at for at in sorted(places, key=lambda at: at.y)}
        places = [at for at in places if at != tops[at[::2]]] or places
    # Deep ore is reached from a pocket dug for the purpose.
    descent = ["clear ~ ~-10 ~ ~ ~-9 ~", "goto ~ ~-10 ~"] * (item in ("raw_iron", "lapis"))
    return descent + [f"mine {at.typed}" for at in places[:short]]


def _blueprint(level: dict[Point, str]) -> str:
    box = Box(
        Point(*map(min, zip(*level, strict=True))), Point(*map(max, zip(*level, strict=True)))
    )
    chars = {block: BLOCKS[ID[block]].char for block in level.values()}
    rows = (
        "".join(
            chars.get(level.get(Point(x, box.low.y, z), ""), ".")
            for x in range(box.low.x, box.high.x + 1)
        )
        for z in range(box.low.z, box.high.z + 1)
    )
    legend = ",".join(f"{char}={block}" for block, char in chars.items())
    return f"build {box.low.typed} {legend} {'|'.join(rows)}"
