"""What the scripted builders build. Level 0 is the floor, (0, 0) the middle; doors face south."""

from collections.abc import Iterator
from io import BytesIO
from itertools import product

from PIL import Image
from PIL.ImageColor import getrgb

from blocks.world.tables import BLOCKS, ID

Cell = tuple[int, int, int]


class Design(dict[Cell, str]):
    def box(self, low: Cell, high: Cell, block: str | None) -> None:
        """Fill a box, or with None cut it out."""
        for x, y, z in product(*(range(a, b + 1) for a, b in zip(low, high, strict=True))):
            if block:
                self[x, y, z] = block
            else:
                self.pop((x, y, z), None)

    def disc(self, y: int, radius: float, block: str, at: tuple[int, int] = (0, 0)) -> None:
        self.update({(at[0] + x, y, at[1] + z): block for x, z in _within(radius)})

    def ring(self, y: int, radius: float, block: str, at: tuple[int, int] = (0, 0)) -> None:
        self.update({(at[0] + x, y, at[1] + z): block for x, z in _rim(radius)})

    def portrait(self) -> bytes:
        """A PNG of it from the south, for an avatar."""
        side = max(max(2 * abs(x) + 1, y + 1) for x, y, _ in self) + 2
        picture = Image.new("RGB", (side, side), "#bfe0fb")
        for (x, y, _), block in sorted(self.items(), key=lambda cell: cell[0][2]):
            picture.putpixel((side // 2 + x, side - 1 - y), getrgb(BLOCKS[ID[block]].colour))
        png = BytesIO()
        picture.resize((side * 8, side * 8), Image.Resampling.NEAREST).save(png, "PNG")
        return png.getvalue()


def _within(radius: float) -> set[tuple[int, int]]:
    span = range(-int(radius), int(radius) + 1)
    return {(x, z) for x in span for z in span if x * x + z * z <= radius * radius}


def _rim(radius: float) -> Iterator[tuple[int, int]]:
    inside = _within(radius)
    return (
        (x, z) for x, z in inside if not {(x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)} <= inside
    )


def cottage(walls: str, roof: str) -> Design:
    house = Design()
    house.box((-3, 0, -2), (3, 0, 2), "cobblestone")
    house.box((-3, 1, -2), (3, 4, 2), walls)
    house.box((-2, 1, -1), (2, 4, 1), None)
    for x, z in product((-3, 3), (-2, 2)):
        house.box((x, 1, z), (x, 4, z), "log")
    for step in range(4):
        for x in (-3, 3):
            house.box((x, 4 + step, step - 2), (x, 4 + step, 2 - step), walls if step else "log")
        for z in (step - 3, 3 - step):
            house.box((-4, 4 + step, z), (4, 4 + step, z), roof)
    house.update(dict.fromkeys([(-2, 2, 2), (2, 2, 2), (3, 2, 0), (-3, 2, 0), (3, 5, 0)], "glass"))
    house.box((0, 1, 2), (0, 2, 2), None)
    house.box((-2, 5, -1), (-2, 9, -1), "cobblestone")
    house.box((0, 0, 3), (0, 0, 4), "cobblestone")
    house.update(dict.fromkeys([(-1, 1, 3), (1, 1, 3), (2, 1, 0)], "torch"))
    return house


def castle() -> Design:
    keep = Design()
    keep.box((-6, 0, -5), (6, 0, 5), "cobblestone")
    keep.box((-6, 1, -5), (6, 5, 5), "stone_bricks")
    keep.box((-5, 1, -4), (5, 5, 4), None)
    keep.update({(x, 6, z): "stone_bricks" for x, y, z in list(keep) if y == 5 and (x + z) % 2})
    for corner in product((-6, 6), (-5, 5)):
        for y in range(9):
            keep.ring(y, 1.5, "stone_bricks", corner)
        for y, radius in enumerate((2.3, 1.5, 1, 0, 0), start=9):
            keep.disc(y, radius, "blue_concrete", corner)
        keep[corner[0], 7, corner[1] + 1] = "lantern"

    keep.box((-2, 1, -2), (2, 13, 2), "stone_bricks")
    keep.box((-1, 1, -1), (1, 12, 1), None)
    keep.box((-1, 6, -1), (1, 6, 1), "planks")
    keep.box((-3, 13, -3), (3, 14, 3), "stone_bricks")
    keep.box((-2, 14, -2), (2, 14, 2), None)
    keep.update(
        {(x, 15, z): "stone_bricks" for x, y, z in list(keep) if y == 14 and (x + z) % 2 == 0}
    )
    for x, z in [(0, 2), (2, 0), (-2, 0), (0, -2)]:
        keep.box((x, 9, z), (x, 10, z), "glass")
    keep.box((-1, 14, -1), (-1, 20, -1), "log")
    keep.box((0, 18, -1), (3, 20, -1), "pink_concrete")
    keep.box((3, 19, -1), (3, 19, -1), None)
    keep.box((-1, 1, 5), (1, 3, 5), None)
    keep.box((0, 1, 2), (0, 2, 2), None)
    keep.box((-1, 0, 6), (1, 0, 8), "cobblestone")
    keep.update(dict.fromkeys([(-2, 3, 6), (2, 3, 6), (1, 7, 1), (2, 14, 2), (-2, 14, 2)], "torch"))
    return keep


def lighthouse() -> Design:
    tower = Design()
    tower.disc(0, 4.3, "cobblestone")
    for y in range(1, 17):
        tower.ring(y, 3.3 if y < 7 else 2.6, ("white_concrete", "red_concrete")[(y - 1) // 3 % 2])
    tower.disc(7, 3.3, "stone_bricks")
    tower.disc(13, 1.5, "planks")
    tower.disc(17, 3.6, "stone_bricks")
    tower.update(dict.fromkeys([(3, 18, 0), (-3, 18, 0), (0, 18, 3), (0, 18, -3)], "torch"))
    for y in (18, 19, 20):
        tower.ring(y, 2.3, "glass")
        tower[0, y, 0] = "lantern"
    for y, radius in enumerate((2.9, 1.5, 0), start=21):
        tower.disc(y, radius, "red_concrete")
    tower.update(dict.fromkeys([(0, 5, 3), (0, 11, 2), (2, 14, 0)], "glass"))
    tower.box((0, 1, 3), (0, 2, 3), None)
    tower.update(dict.fromkeys([(-1, 1, 4), (1, 1, 4)], "torch"))
    return tower


def windmill() -> Design:
    mill = Design()
    mill.disc(0, 3.3, "cobblestone")
    for y in range(1, 12):
        mill.ring(y, 3.3 if y < 5 else 2.6, "cobblestone" if y < 2 else "sandstone")
    mill.disc(5, 3.3, "planks")
    mill.disc(8, 1.5, "planks")
    for y, radius in enumerate((3.3, 2.6, 1.5, 0), start=12):
        mill.disc(y, radius, "bricks")
    mill.box((0, 11, 3), (0, 11, 5), "log")
    for dx, dy in [(1, 0), (0, 1), (-1, 0), (0, -1)]:
        for out in range(1, 7):
            mill[dx * out, 11 + dy * out, 4] = "planks"
            for side in (1, 2) if out > 1 else ():
                mill[dx * out - dy * side, 11 + dy * out + dx * side, 4] = "white_concrete"
    mill.box((0, 1, 3), (0, 2, 3), None)
    mill.update({(3, 3, 0): "glass", (2, 7, 0): "glass", (-1, 1, 4): "torch", (1, 1, 4): "torch"})
    return mill


def well() -> Design:
    shelter = Design()
    shelter.disc(0, 2.9, "cobblestone")
    shelter.ring(1, 1.5, "stone_bricks")
    for x in (-1, 1):
        shelter.box((x, 2, 0), (x, 4, 0), "log")
    shelter.box((-2, 5, 0), (2, 5, 0), "planks")
    for z in (-1, 1):
        shelter.box((-2, 4, z), (2, 4, z), "planks")
    shelter[0, 4, 0] = "lantern"
    return shelter
