"""Draws a box of the world as a PNG, with no GPU and no perspective."""

from io import BytesIO
from itertools import product

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

from blocks.world.geometry import Blocks
from blocks.world.tables import AIR, BLOCKS, Block

SIZE = (900, 600)
OVERSAMPLING = 1.5
CAPTION_HEIGHT = 30
SKY, INK = "#dcecf8", "#1e1e1e"

# Where the viewer stands: a compass bearing, and how steeply they look down, in degrees.
VIEWS = {
    "north": (0, 12),
    "northeast": (40, 32),
    "east": (90, 12),
    "southeast": (140, 32),
    "south": (180, 12),
    "southwest": (220, 32),
    "west": (270, 12),
    "northwest": (320, 32),
    "top": (180, 90),
}
OPACITY = {"air": 0.0, "water": 0.7, "glass": 0.4}
SMALL = {"torch": (0.16, 0.65), "flower": (0.3, 0.35), "sapling": (0.35, 0.6), "sign": (0.6, 0.8)}


def draw(blocks: Blocks, view: str, caption: str) -> bytes:
    from blocks.world import rays  # Loads Numba, which only the process that draws needs.

    levels = np.flatnonzero((blocks != AIR).any(axis=(0, 2)))
    blocks = np.ascontiguousarray(blocks[:, : levels.max(initial=0) + 1])
    width, height = (round(side * OVERSAMPLING) for side in SIZE)
    canvas = np.array(Image.new("RGB", (width, height), SKY))
    stage = canvas[: height - round(CAPTION_HEIGHT * OVERSAMPLING)]
    looks = np.array([_look_of(block) for block in BLOCKS])
    rays.cast(blocks, looks, _camera(blocks, view, *stage.shape[:2]), stage)

    picture, file = Image.fromarray(canvas).resize(SIZE, Image.Resampling.HAMMING), BytesIO()
    ImageDraw.Draw(picture).text((12, SIZE[1] - 10), caption, INK, ImageFont.load_default(16), "ls")
    picture.save(file, "PNG", compress_level=3)
    return file.getvalue()


def _look_of(block: Block) -> list[float]:
    shape = SMALL.get(block.name, (1, 1))
    return [*ImageColor.getrgb(block.colour), OPACITY.get(block.name, 1), *shape]


def _camera(blocks: Blocks, view: str, rows: int, columns: int) -> NDArray[np.float64]:
    """Framed so that the box just fits. A ray exactly along an axis would divide by 0."""
    bearing, tilt = np.radians(VIEWS[view]) - 1e-4
    back = np.array([np.sin(bearing), np.tan(tilt), -np.cos(bearing)])  # North is towards -z.
    ahead = -back / np.linalg.norm(back)
    right = np.array([-np.cos(bearing), 0, -np.sin(bearing)])
    down = np.cross(ahead, right)
    size = np.array(blocks.shape)
    corners = (np.array(list(product((0, 1), repeat=3))) - 0.5) * size
    step = 1.06 * max(np.ptp(corners @ right) / columns, np.ptp(corners @ down) / rows)
    first = size / 2 - ahead * size.sum() - (right * columns + down * rows) * step / 2
    return np.array([first, right * step, down * step, ahead])
