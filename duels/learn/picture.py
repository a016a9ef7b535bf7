"""Draws the picture of a first summit: the tile, on top of its mountain."""

from functools import lru_cache
from io import BytesIO
from urllib.parse import urlsplit

from django.conf import settings
from PIL import Image, ImageDraw, ImageFilter

from duels.review.lettering import inter, vt323, write
from duels.review.picture import FACES, INK, PAPER, PINK, SIZE

PEAK_X, TILE = 320, 250
STEP_WIDTH, STEP_HEIGHT = 150, 92
ROOM = 530  # For the words beside it.


@lru_cache(maxsize=64)
def draw(goal: int, cheer: str, how: str) -> bytes:
    image = Image.new("RGB", SIZE, INK)
    foot = SIZE[1] - 3 * STEP_HEIGHT
    tile = (PEAK_X - TILE // 2, foot - TILE - 10, PEAK_X + TILE // 2, foot - 10)
    ImageDraw.Draw(image).rounded_rectangle(tile, 28, "#ffb81f")
    image = image.filter(ImageFilter.BoxBlur(40))  # Its glow.

    pen = ImageDraw.Draw(image)
    for step in range(3):
        reach, top = TILE // 2 + (step + 1) * STEP_WIDTH // 2 - 40, foot + step * STEP_HEIGHT
        ledge = (PEAK_X - reach, top, PEAK_X + reach, top + STEP_HEIGHT - 10)
        pen.rounded_rectangle(ledge, 16, FACES[goal >> step + 1])
        pen.text((PEAK_X, top + 41), str(goal >> step + 1), INK, inter(44), anchor="mm")
    pen.rounded_rectangle(tile, 28, FACES[goal])
    pen.text((PEAK_X, (tile[1] + tile[3]) // 2), str(goal), INK, inter(82), anchor="mm")

    pen.text((640, 170), "TILE ARCADE", PINK, vt323(56), anchor="ls")
    write(pen, (636, 285), cheer, PAPER, 80, room=ROOM)
    write(pen, (640, 355), how, PAPER, 40, room=ROOM)
    pen.text((640, 470), urlsplit(settings.ARCADE_ORIGIN).netloc, PINK, inter(30), anchor="ls")
    png = BytesIO()
    image.save(png, "PNG")
    return png.getvalue()
