"""Draws a duel's boards and its verdict, or one position, at the size that link previews want."""

import re
from contextlib import AbstractContextManager, nullcontext
from functools import cache, lru_cache
from io import BytesIO

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _
from django.utils.translation import ngettext, override
from PIL import Image, ImageDraw, ImageFont

from duels.game.rules.board import Board, Cells
from duels.game.rules.formats import Format

SIZE = (1200, 630)
INK, PAPER, PINK, FRAME, HOLLOW = "#1e1e1e", "#fefefe", "#f386a1", "#242225", "#302d31"
MAGENTA = "#e551ba"
FACES = {  # As in board.css's dark theme.
    **{2: "#4a464d", 4: "#424f6e", 8: "#3a629f", 16: "#2470e0", 32: "#5f47dd", 64: "#9028c4"},
    **{128: "#cb2090", 256: "#f85c7f", 512: "#ff7d45", 1024: "#ffa826", 2048: "#ffd23f"},
    **{4096: "#fff27d", 8192: PAPER},  # And every larger tile.
}
LARGEST_DARK_FACE = 128
FONT_SIZES = {1: 48, 2: 48, 3: 39, 4: 31, 5: 26, 6: 22}  # By a tile's digits.
TILE, GAP, TOP = 98, 10, 122
BOARD = 4 * TILE + 5 * GAP
LEFTS = {1: [(SIZE[0] - BOARD) // 2], 2: [90, SIZE[0] - 90 - BOARD]}  # By number of boards.
UNPRINTABLE = re.compile(r"[^ -~\xa0-\xff…’œŒ]")
LONGEST_NAME = 230  # Pixels.

Side = tuple[str, Board]


def in_letters_that_we_have() -> AbstractContextManager[None]:
    """The font is Latin, so a picture for a reader of another script is in English."""
    return override("en") if UNPRINTABLE.search(_("Engine")) else nullcontext()


@lru_cache(maxsize=64)
def draw(sides: tuple[Side, ...], verdict: str, winner: int | None, format_: Format) -> bytes:
    """Its few words are in the verdict's language, so the cache never mixes two."""
    image = Image.new("RGB", SIZE, INK)
    pen = ImageDraw.Draw(image)
    for seat, ((name, board), left) in enumerate(zip(sides, LEFTS[len(sides)], strict=True)):
        colour = PINK if seat == winner else PAPER
        pen.text((left + 4, TOP - 24), _label(name, seat), colour, inter(34), anchor="ls")
        figure = intcomma(board.score)
        if format_.is_at_goal(board):
            moves = ngettext("%(count)s move", "%(count)s moves", board.round)
            figure = moves % {"count": board.round}
        pen.text((left + BOARD - 4, TOP - 24), figure, colour, inter(34), anchor="rs")
        _draw_board(pen, board.cells, left, format_.goal)
        if UNPRINTABLE.search(name):
            verdict = verdict.replace(name, _label(name, seat))
    if len(sides) > 1:
        pen.text((SIZE[0] / 2, TOP + BOARD / 2), "VS", PINK, vt323(72), anchor="mm")
    return _captioned(image, verdict)


@lru_cache(maxsize=64)
def draw_position(cells: Cells, caption: str) -> bytes:
    image = Image.new("RGB", SIZE, INK)
    _draw_board(ImageDraw.Draw(image), cells, LEFTS[1][0], top=(SIZE[1] - BOARD) // 2)
    return _captioned(image, caption)


def _captioned(image: Image.Image, caption: str) -> bytes:
    pen = ImageDraw.Draw(image)
    pen.text((SIZE[0] / 2, 32), "TILE ARCADE", PINK, vt323(40), anchor="mm")
    caption = UNPRINTABLE.sub("", caption)
    font = to_fit(caption, 30, SIZE[0] - 60)
    pen.text((SIZE[0] / 2, SIZE[1] - 33), caption, PAPER, font, anchor="mm")
    png = BytesIO()
    image.save(png, "PNG")
    return png.getvalue()


def _draw_board(
    pen: ImageDraw.ImageDraw, cells: Cells, left: int, goal: int | None = None, top: int = TOP
) -> None:
    pen.rounded_rectangle((left, top, left + BOARD, top + BOARD), 20, FRAME)
    for cell, value in enumerate(cells):
        row, column = divmod(cell, 4)
        x, y = left + GAP + column * (TILE + GAP), top + GAP + row * (TILE + GAP)
        face = FACES.get(min(value, max(FACES)), HOLLOW)
        pen.rounded_rectangle((x, y, x + TILE, y + TILE), 11, face)
        if value:
            if value == goal:
                pen.rounded_rectangle((x, y, x + TILE, y + TILE), 11, None, MAGENTA, 7)
            font = inter(FONT_SIZES[len(str(value))])
            digits = PAPER if value <= LARGEST_DARK_FACE else INK
            pen.text((x + TILE / 2, y + TILE / 2), str(value), digits, font, anchor="mm")


def _label(name: str, seat: int) -> str:
    """The font has Latin letters only. The link's title has the name in full, in any script."""
    label = UNPRINTABLE.sub("", name).strip()
    if 2 * len(label) <= len(name):
        return _("Player %(number)s") % {"number": seat + 1}
    while inter(34).getlength(label) > LONGEST_NAME:
        label = label[:-2] + "…"
    return label


def to_fit(text: str, largest: int, room: int) -> ImageFont.FreeTypeFont:
    return inter(min(largest, int(largest * room / inter(largest).getlength(text))))


def _font(pattern: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(next((settings.ASSETS_DIR / "static/vendor").glob(pattern)), size)


@cache
def inter(size: int) -> ImageFont.FreeTypeFont:
    font = _font("inter-latin-wght-normal-*.woff2", size)
    font.set_variation_by_axes([800])
    return font


@cache
def vt323(size: int) -> ImageFont.FreeTypeFont:
    return _font("vt323-latin-400-normal-*.woff2", size)
