"""Makes the island from a seed. It runs once: after that the stored world is the only truth."""

import hashlib
import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from arcade.base import compiling
from arcade.base.progress import Progress
from blocks.world.geometry import WORLD, Blocks, Point
from blocks.world.limits import HEIGHT, SEA_LEVEL, WIDTH
from blocks.world.tables import AIR, BEDROCK, DIRT, GRASS, ID, LEAVES, LOG, WATER
from blocks.world.trees import tree_box, tree_shape

Field = NDArray[np.float64]  # A value for each column, indexed [x, z].

# Every island has the same meadow in the middle, so the examples in the rules work on all of them.
SPAWN = Point(124, 29, 128)
FIRST_TREE = Point(131, 29, 126)

HIGHEST = 58
SNOW_LINE = 48
TREE_LINE = 42
SAND, STONE = ID["sand"], ID["stone"]
# Each ore's number of veins, and their least and greatest depth under the surface.
VEINS = {"coal_ore": (2200, 2, 9), "iron_ore": (900, 9, 18), "lapis_ore": (200, 16, 26)}

X, Z = np.mgrid[:WIDTH, :WIDTH].astype(float)


def _ramp(values: Field, start: float, end: float) -> Field:
    """Rises smoothly from 0 at `start` to 1 at `end`."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def _distance(x: float, z: float) -> Field:
    return np.hypot(X - x, Z - z)


class _Island:
    def __init__(self, seed: str) -> None:
        from opensimplex import OpenSimplex  # Imported here to keep Numba out of the web process.

        compiling.watch()
        digest = hashlib.sha256(seed.encode(errors="replace")).digest()
        self.rng = np.random.default_rng(list(digest))
        self.simplex = OpenSimplex(int(self.rng.integers(2**31)))
        self.bearing = self.rng.uniform(0, math.tau)  # From the spawn to the mountains.
        self.from_spawn = _distance(SPAWN.x, SPAWN.z)
        self.from_lake = self._distance_out(math.pi, 43) + 5 * self._noise(18)
        self.from_crag = self._distance_out(math.pi / 2, 32) + 1.5 * self._noise(8)
        self.heights = np.zeros((WIDTH, WIDTH), int)
        self.blocks: Blocks = np.zeros(WORLD.shape, np.uint8)

    def _noise(self, wavelength: float) -> Field:
        """Smooth noise of about -1 to 1: four samples a wavelength, then enlarged."""
        steps = np.linspace(0, WIDTH / wavelength, round(4 * WIDTH / wavelength))
        dx, dz = self.rng.uniform(0, 1000, 2)
        coarse = [[self.simplex.noise2(x + dx, z + dz) for z in steps] for x in steps]
        image = Image.fromarray(np.array(coarse, np.float32))
        return 1.25 * np.array(image.resize((WIDTH, WIDTH), Image.Resampling.BICUBIC), float)

    def _distance_out(self, turn: float, length: float) -> Field:
        """Distance from the place `length` out from the spawn, `turn` round from the mountains."""
        angle = self.bearing + turn
        return _distance(SPAWN.x + length * math.cos(angle), SPAWN.z + length * math.sin(angle))

    def raise_land(self) -> None:
        from_centre = _distance(WIDTH / 2, WIDTH / 2)
        coast = from_centre + 17 * self._noise(60) + 6 * self._noise(22)
        land = _ramp(coast, 130, 96) * _ramp(from_centre, 128, 110)
        inland = _ramp(coast, 104, 72) * _ramp(from_centre, 120, 90)
        hills = 3.5 + 6 * self._noise(44) + 2 * self._noise(17)
        height = 15 + 10.3 * land + inland * (2.5 + np.maximum(hills, -1))
        height += 0.5 * land * self._noise(12)

        ridges = 1 - 0.7 * np.abs(self._noise(34)) - 0.3 * np.abs(self._noise(14))
        massif = np.maximum.reduce(
            [
                size * _ramp(self._distance_out(turn, length), 42 * size, -4)
                for turn, length, size in [(0, 62, 1), (0.62, 66, 0.82), (-0.6, 62, 0.74)]
            ]
        )
        height += land * massif * (HIGHEST - height) * (0.55 + 0.55 * ridges)

        height += (SEA_LEVEL + 1.5 - height) * _ramp(self.from_lake, 31, 16)
        height -= 5.5 * _ramp(self.from_lake, 19, 3)
        height += (SPAWN.y - 1 - height) * _ramp(self.from_spawn, 32, 15)
        height += 4 * _ramp(self.from_crag, 6, 0)
        self.heights = np.clip(np.rint(height), 1, HIGHEST).astype(int)

    def lay_soil(self) -> None:
        heights, rough = self.heights, self._noise(9)
        steep = np.hypot(*np.gradient(heights.astype(float))) > 1.15
        gravel = (self._noise(15) > 0.83) | (self._distance_out(-math.pi / 2, 32) + rough < 3.5)
        shore = heights <= SEA_LEVEL + 1
        surfaces = [
            (self.from_spawn < 12, GRASS),
            (self.from_crag < 4.5, STONE),
            ((self.from_lake < 14 + 4 * rough) & (heights < SEA_LEVEL), ID["clay"]),
            (shore, SAND),
            (heights >= SNOW_LINE + 2 * rough, ID["snow"]),
            ((heights >= TREE_LINE + 3 * rough) | (steep & (heights > 35)), STONE),
            (gravel, ID["gravel"]),
        ]
        top = np.select([where for where, _ in surfaces], [block for _, block in surfaces], GRASS)
        under = np.select([top == GRASS, top == ID["snow"]], [DIRT, STONE], top)

        y = np.arange(HEIGHT)[None, :, None]
        depth = heights[:, None, :] - y
        self.blocks = np.select(
            [y == 0, depth > 2, depth > 0, depth == 0, y <= SEA_LEVEL],
            [np.uint8(BEDROCK), np.uint8(STONE), under[:, None], top[:, None], np.uint8(WATER)],
        ).astype(np.uint8)

    def bury_ores(self) -> None:
        for ore, (veins, least, greatest) in VEINS.items():
            cells = self.rng.integers((0, least, 0), (WIDTH, greatest, WIDTH), (veins, 3))
            cells[:, 1] = np.maximum(self.heights[cells[:, 0], cells[:, 2]] - cells[:, 1], 0)
            for _ in range(8):  # Each vein wanders a step at a time.
                self._turn_to_ore(cells, ore)
                axes, steps = self.rng.integers(0, 3, veins), self.rng.choice((-1, 1), veins)
                cells[np.arange(veins), axes] += steps
                cells = np.clip(cells, 0, np.array(WORLD.high))
        # The crag near the spawn always shows some coal.
        x, z = np.unravel_index(np.argsort(self.from_crag, axis=None)[:24:3], (WIDTH, WIDTH))
        self._turn_to_ore(np.column_stack([x, self.heights[x, z], z]), "coal_ore")

    def _turn_to_ore(self, cells: NDArray[np.int64], ore: str) -> None:
        at = tuple(cells.T)
        self.blocks[at] = np.where(self.blocks[at] == STONE, ID[ore], self.blocks[at])

    def plant(self) -> None:
        x, z = X.astype(int), Z.astype(int)
        grassy = self.blocks[x, self.heights, z] == GRASS
        forest = _ramp(self._noise(46), -0.1, 0.45) * _ramp(self.from_spawn, 28, 50)
        chance = (0.004 + 0.07 * forest) * (self.from_spawn > 20) * (self.heights <= TREE_LINE)

        self._plant_tree(FIRST_TREE, tree_shape(5))
        crowded = np.zeros_like(grassy)
        sites = np.argwhere(grassy & (self.rng.random(X.shape) < chance))
        for tx, tz in self.rng.permutation(sites):
            if not crowded[tx, tz]:
                crowded[tx - 3 : tx + 4, tz - 3 : tz + 4] = True
                root = Point(int(tx), int(self.heights[tx, tz]) + 1, int(tz))
                conifer = root.y > self.rng.integers(31, 38)
                trunk = int(self.rng.integers(5, 8)) + conifer
                self._plant_tree(root, tree_shape(trunk, conifer=bool(conifer)))

        meadow = 0.002 + 0.07 * _ramp(self._noise(20), 0.4, 0.8)
        blooms = grassy & (self.rng.random(X.shape) < meadow) & (self.from_spawn > 10)
        blooms &= self.blocks[x, self.heights + 1, z] == AIR
        self.blocks[x[blooms], self.heights[blooms] + 1, z[blooms]] = ID["flower"]

    def _plant_tree(self, root: Point, shape: Blocks) -> None:
        cells = self.blocks[tree_box(root, shape).within(WORLD)]
        cells[(shape == LEAVES) & (cells == AIR)] = LEAVES
        cells[shape == LOG] = LOG


STAGES = [_Island.raise_land, _Island.lay_soil, _Island.bury_ores, _Island.plant]


def generate(seed: str, progress: Progress | None = None) -> Blocks:
    island = _Island(seed)
    for stage in STAGES:
        stage(island)
        if progress:
            progress.report(stage.__name__, 1)
    return island.blocks
