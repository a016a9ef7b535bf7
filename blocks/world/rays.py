"""Casts one ray a pixel through a box of blocks. The work is bounded by the picture's size."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from arcade.base import compiling
from blocks.world.camera import Floats
from blocks.world.geometry import Blocks

SUN = (0.42, 0.8, 0.27)
FACE_LIGHT = (0.8, 1.0, 0.66)  # By the axis that a face is square to.
IN_SHADOW = 0.72
SEAM, SEAM_LIGHT = 0.035, 0.84  # The line round a block, by which blocks can be counted.
NUDGE = 1e-6
HAZE = 0.45  # How much darker the back of a box is, in a view that has no other sign of depth.

compiling.watch()


@njit(cache=True, fastmath=True, inline="always")
def _enter(
    start: tuple[float, float, float],
    way: tuple[float, float, float],
    low: tuple[float, float, float],
    high: tuple[float, float, float],
) -> tuple[float, int]:
    """How far a ray goes before it enters a box, and by which axis. Negative if it misses."""
    near, far, axis = -1e9, 1e9, 0
    for each in range(3):
        one, other = (low[each] - start[each]) / way[each], (high[each] - start[each]) / way[each]
        if min(one, other) > near:
            near, axis = min(one, other), each
        far = min(far, max(one, other))
    return (max(near, 0.0) if near < far and far > 0 else -1.0), axis


@njit(cache=True, fastmath=True, inline="always")
def _leave(
    cell: tuple[int, int, int], start: tuple[float, float, float], way: tuple[float, float, float]
) -> tuple[tuple[int, int, int], float, int]:
    """The next cell along a ray, how far along that begins, and by which axis."""
    x, y, z = cell
    to_x = (x + (way[0] > 0) - start[0]) / way[0]
    to_y = (y + (way[1] > 0) - start[1]) / way[1]
    to_z = (z + (way[2] > 0) - start[2]) / way[2]
    if to_x <= to_y and to_x <= to_z:
        return (x + (1 if way[0] > 0 else -1), y, z), to_x, 0
    if to_y <= to_z:
        return (x, y + (1 if way[1] > 0 else -1), z), to_y, 1
    return (x, y, z + (1 if way[2] > 0 else -1)), to_z, 2


@njit(cache=True, inline="always")
def _holds(blocks: Blocks, cell: tuple[int, int, int]) -> bool:
    width, height, depth = blocks.shape
    return 0 <= cell[0] < width and 0 <= cell[1] < height and 0 <= cell[2] < depth


@njit(cache=True, fastmath=True)
def _is_shaded(blocks: Blocks, looks: Floats, at: tuple[float, float, float]) -> bool:
    cell = (int(np.floor(at[0])), int(np.floor(at[1])), int(np.floor(at[2])))
    while _holds(blocks, cell):
        if looks[blocks[cell], 3] == 1 and looks[blocks[cell], 4] == 0:
            return True
        cell, _, _ = _leave(cell, at, SUN)
    return False


@njit(cache=True, fastmath=True, inline="always")
def _enter_model(
    parts: Floats, count: int, start: tuple[float, float, float], way: tuple[float, float, float]
) -> tuple[float, int, int]:
    """As `_enter`, with the part that is met first. `start` is from the cell's corner."""
    nearest, face, met = -1.0, 0, 0
    for number in range(count):
        part = parts[number]
        hit, axis = _enter(start, way, (part[0], part[1], part[2]), (part[3], part[4], part[5]))
        if hit >= 0 and (nearest < 0 or hit < nearest):
            nearest, face, met = hit, axis, number
    return nearest, face, met


@njit(cache=True, fastmath=True)
def _trace(
    blocks: Blocks,
    looks: Floats,
    models: Floats,
    start: tuple[float, float, float],
    way: tuple[float, float, float],
    seam: float,
    pixel: Floats,
) -> None:
    size = (float(blocks.shape[0]), float(blocks.shape[1]), float(blocks.shape[2]))
    gone, axis = _enter(start, way, (0.0, 0.0, 0.0), size)
    if gone < 0:
        return
    inside = gone + NUDGE
    haze = HAZE / size[axis] if abs(way[axis]) > 0.99 else 0.0
    cell = (
        int(start[0] + inside * way[0]),
        int(start[1] + inside * way[1]),
        int(start[2] + inside * way[2]),
    )
    last = 0
    while _holds(blocks, cell) and pixel[3] < 0.99:
        block = blocks[cell]
        opacity, parts = looks[block, 3], int(looks[block, 4])
        if parts:
            local = (start[0] - cell[0], start[1] - cell[1], start[2] - cell[2])
            hit, face, met = _enter_model(models[block], parts, local, way)
            if hit >= 0:
                light = max(FACE_LIGHT[face], models[block, met, 9])
                for channel in range(3):
                    pixel[channel] += (1 - pixel[3]) * light * models[block, met, 6 + channel]
                pixel[3] = 1
        elif opacity and block != last:  # A lake has but one surface.
            before = gone - 100 * NUDGE
            at = (
                start[0] + before * way[0],
                start[1] + before * way[1],
                start[2] + before * way[2],
            )
            light = FACE_LIGHT[axis] * (IN_SHADOW if _is_shaded(blocks, looks, at) else 1.0)
            if haze:  # Only one face shows, so it has the whole light.
                light *= (1 - haze * (gone - inside)) / FACE_LIGHT[axis]
            across, along = at[(axis + 1) % 3] % 1, at[(axis + 2) % 3] % 1
            if min(across, along, 1 - across, 1 - along) < seam:
                light *= SEAM_LIGHT
            share = opacity * (1 - pixel[3])
            for channel in range(3):
                pixel[channel] += share * light * looks[block, channel]
            pixel[3] += share
        last = block
        cell, gone, axis = _leave(cell, start, way)


@njit(cache=True, fastmath=True)
def cast(
    blocks: Blocks, looks: Floats, models: Floats, camera: Floats, canvas: NDArray[np.uint8]
) -> None:
    """Paint over the canvas. `looks` and `models` are those of `appearance`. The rows of `camera`
    are the first pixel's place, a step right, a step down, and ahead."""
    corner, right, down, ahead = camera[0], camera[1], camera[2], camera[3]
    way, pixel = (ahead[0], ahead[1], ahead[2]), np.zeros(4)
    seam = SEAM if np.abs(right).max() < 3 * SEAM else 0.0  # Finer than that, it is only noise.
    for row in range(canvas.shape[0]):
        for column in range(canvas.shape[1]):
            start = (
                corner[0] + column * right[0] + row * down[0],
                corner[1] + column * right[1] + row * down[1],
                corner[2] + column * right[2] + row * down[2],
            )
            pixel[:] = 0
            _trace(blocks, looks, models, start, way, seam, pixel)
            for channel in range(3):
                canvas[row, column, channel] = min(
                    pixel[channel] + (1 - pixel[3]) * canvas[row, column, channel], 255
                )
