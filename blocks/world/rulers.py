"""Marks the axes along a picture's edges, so that what is seen can be turned into coordinates."""

from itertools import product

import numpy as np
from PIL import ImageDraw, ImageFont

from blocks.world.camera import Camera, Floats
from blocks.world.geometry import Box

INK = "#1e1e1e"
ROOM = 66  # Pixels that a ruler needs beside the box.
STEPS = (1, 2, 5, 10, 20, 50)


def edges(camera: Camera, shape: tuple[int, int, int]) -> dict[int, Floats]:
    """The two ends of the box's edge that carries each axis's ruler, but for one seen end on."""
    near = np.where(camera.axes[2] < 0, shape, 0) * (1, 0, 1)
    corners = np.array(list(product((0, shape[0]), [0], (0, shape[2]))))
    starts = [near * (0, 0, 1), corners[(corners @ camera.axes[0]).argmin()], near * (1, 0, 0)]
    return {
        axis: np.array([start, start + np.eye(3)[axis] * shape])
        for axis, start in enumerate(starts)
        if abs(camera.axes[2, axis]) < 0.99
    }


def draw(pen: ImageDraw.ImageDraw, camera: Camera, box: Box) -> None:
    """A tick is at the middle of its block."""
    numbers, letters = ImageFont.load_default(14), ImageFont.load_default(20)
    middle = camera.pixels_of(np.array(box.shape) / 2)
    for axis, edge in edges(camera, box.shape).items():
        first, last = camera.pixels_of(edge)
        block = (last - first) / box.shape[axis]
        along = block / np.linalg.norm(block)
        out = np.array([along[1], -along[0]])
        out *= np.sign(out @ (first - middle))
        reach = 15 + 8 * abs(out[0])  # Numbers are wider than they are high.
        pitch = np.abs(block) / (32, 17)
        step = next((step for step in STEPS if step * pitch.max() >= 1), STEPS[-1])

        pen.line([*first + 3 * out, *last + 3 * out], INK)
        for offset, number in enumerate(range(box.low[axis], box.high[axis] + 1)):
            spot, is_numbered = first + (offset + 0.5) * block + 3 * out, number % step == 0
            if is_numbered or np.linalg.norm(block) > 5:
                pen.line([*spot, *spot + (7 if is_numbered else 3) * out], INK)
            if is_numbered:
                pen.text(tuple(spot + reach * out), str(number), INK, numbers, "mm")
        spot = (first + last) / 2 + (reach + 20 + 8 * abs(out[0])) * out
        pen.text(tuple(spot), "xyz"[axis], INK, letters, "mm", stroke_width=0.4)
