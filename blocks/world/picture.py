"""Draws a box of the world as a PNG, with no GPU."""

from io import BytesIO
from itertools import product
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from blocks.world import appearance, rulers
from blocks.world.camera import Camera, Floats
from blocks.world.geometry import WORLD, Blocks, Box, Mask
from blocks.world.tables import AIR, ID, SOLID

LONGEST_SIDE = 900
MOST_PIXELS = 400_000  # Of the box itself.
LARGEST_BLOCK = 90
CARD = (1200, 630)
# How much each is liked. The sun is in the southeast.
CARD_VIEWS = {"southeast": 1.0, "southwest": 0.92, "northeast": 0.7, "northwest": 0.6}
OVERSAMPLING = 1.5
CAPTION_HEIGHT, PADDING = 26, 14
SKY, MIST = "#dcecf8", 90

_CORNERS = np.array(list(product((0, 1), repeat=3)))


def draw(blocks: Blocks, box: Box, view: str, caption: str) -> bytes:
    """For an agent: with axes, and in the shape of what is in the box."""
    if blocks.any():
        filled = box.bounds_of(blocks != AIR)
        blocks, box = blocks[filled.within(box)], filled
    camera, font = Camera.at(view), ImageFont.load_default(15)
    outline = np.concatenate([_outline(blocks), *rulers.edges(camera, box.shape).values()])
    span = np.ptp(camera.pixels_of(outline), axis=0)
    around = np.array([2 * rulers.ROOM, PADDING + rulers.ROOM + CAPTION_HEIGHT])
    scale = min(*(LONGEST_SIDE - around) / span, sqrt(MOST_PIXELS / span.prod()), LARGEST_BLOCK)
    width, height = (span * scale + around).astype(int).tolist()
    width = max(width, round(font.getlength(caption)) + 2 * PADDING)
    camera = camera.centred(outline, scale, (width / 2, PADDING + span[1] * scale / 2))

    picture = _render(blocks, camera, (width, height))
    pen = ImageDraw.Draw(picture)
    rulers.draw(pen, camera, box)
    pen.text((width / 2, height - 10), caption, rulers.INK, font, "ms")
    return _as_png(picture)


def scenery_round(subject: Box) -> Box:
    """Enough of the world to fill a card."""
    centre, size = subject.centre, max(subject.shape)
    return Box.columns(centre.x, centre.z, 2 * size + 24).joined(subject)


def draw_card(blocks: Blocks, is_subject: Mask) -> bytes:
    """For a link's preview: the subject among its scenery, from the corner that shows most of it.
    One that is hidden from them all, as under the ground, is drawn alone."""
    if not is_subject.any():
        return _as_png(_render(blocks, _card_camera("southeast", _outline(blocks), 0.96), CARD))
    alone = np.where(is_subject, blocks, np.uint8(AIR))
    subject = WORLD.bounds_of(is_subject)  # Both of these count from the array's corner.
    outline = _outline(alone[subject.within(WORLD)]) + np.array(subject.low)
    cameras = {view: _card_camera(view, outline, 0.84) for view in CARD_VIEWS}

    marked = np.where(is_subject, ID["red_concrete"], ID["stone"] * SOLID.take(blocks))
    seen = {view: _red_pixels(marked, camera) for view, camera in cameras.items()}
    view = max(seen, key=lambda view: seen[view] * CARD_VIEWS[view])
    is_hidden = seen[view] < 0.4 * _red_pixels(marked * is_subject, cameras[view])
    card = _render(alone if is_hidden else blocks, cameras[view], CARD)
    return _as_png(_misted(card, cameras[view].pixels_of(outline)))


def _misted(card: Image.Image, subject: Floats) -> Image.Image:
    """Pale but round those pixels, so that no neighbour passes for the subject."""
    mist = Image.new("L", CARD, MIST)
    clear = [*subject.min(axis=0) - 30, *subject.max(axis=0) + 30]
    ImageDraw.Draw(mist).rounded_rectangle(clear, 120, 0)
    return Image.composite(Image.new("RGB", CARD, SKY), card, mist.filter(ImageFilter.BoxBlur(60)))


def _card_camera(view: str, outline: Floats, share: float) -> Camera:
    camera, size = Camera.at(view), np.array(CARD)
    scale = min(*size * share / np.ptp(camera.pixels_of(outline), axis=0), LARGEST_BLOCK / 2)
    return camera.centred(outline, scale, size / 2)


def _red_pixels(blocks: NDArray[np.integer], camera: Camera) -> int:
    """In a thumbnail of a card."""
    small = Camera(camera.axes, camera.scale / 12, (camera.origin[0] / 12, camera.origin[1] / 12))
    thumbnail = np.array(_render(blocks.astype(np.uint8), small, (CARD[0] // 12, CARD[1] // 12)))
    return int((thumbnail[..., 0] // 2 > thumbnail[..., 1]).sum())


def _outline(blocks: Blocks) -> Floats:
    """Points that bound what would be drawn: the box's floor, and the top of each column."""
    filled = blocks != AIR
    x, z = np.nonzero(filled.any(axis=1))
    tops = np.column_stack([x, blocks.shape[1] - 1 - filled[x, ::-1, z].argmax(axis=1), z])
    floor = _CORNERS * (blocks.shape[0], 1, blocks.shape[2])
    return np.concatenate([floor, (tops[:, None] + _CORNERS).reshape(-1, 3)]).astype(float)


def _render(blocks: Blocks, camera: Camera, size: tuple[int, int]) -> Image.Image:
    from blocks.world import rays  # Loads Numba, which only the process that draws needs.

    levels = np.flatnonzero(blocks.any(axis=(0, 2)))
    blocks = np.ascontiguousarray(blocks[:, : levels.max(initial=0) + 1])
    width, height = (round(side * OVERSAMPLING) for side in size)
    canvas = np.array(Image.new("RGB", (width, height), SKY))
    models = appearance.models(face_along_x=abs(camera.axes[2, 0]) > 0.9)
    eye = camera.for_rays(OVERSAMPLING, sum(blocks.shape))
    rays.cast(blocks, appearance.looks(), models, eye, canvas)
    return Image.fromarray(canvas).resize(size, Image.Resampling.HAMMING)


def _as_png(picture: Image.Image) -> bytes:
    picture.save(file := BytesIO(), "PNG", compress_level=3)
    return file.getvalue()
