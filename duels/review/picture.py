"""Draws a duel's boards and its verdict, or one position, at the size that link previews want."""

from functools import lru_cache
from io import BytesIO

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from PIL import Image, ImageDraw

from duels.game.rules.board import Board, Cells
from duels.game.rules.formats import Format
from duels.review.lettering import NOT_LATIN, inter, vt323, width_of, write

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
LONGEST_NAME = 230  # Pixels.

Side = tuple[str, Board]


@lru_cache(maxsize=64)
def draw(sides: tuple[Side, ...], verdict: str, winner: int | None, format_: Format) -> bytes:
    """Its few words are in the verdict's language, so the cache never mixes two."""
    image = Image.new("RGB", SIZE, INK)
    pen = ImageDraw.Draw(image)
    for seat, ((name, board), left) in enumerate(zip(sides, LEFTS[len(sides)], strict=True)):
        colour = PINK if seat == winner else PAPER
        write(pen, (left + 4, TOP - 24), _label(name, seat), colour, 34)
        figure = intcomma(board.score)
        if format_.is_at_goal(board):
            moves = ngettext("%(count)s move", "%(count)s moves", board.round)
            figure = moves % {"count": board.round}
        write(pen, (left + BOARD - 4, TOP - 24), figure, colour, 34, align=1)
        _draw_board(pen, board.cells, left, format_.goal)
        if NOT_LATIN.search(name):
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
    write(pen, (SIZE[0] / 2, SIZE[1] - 22), caption, PAPER, 30, align=0.5, room=SIZE[0] - 60)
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
    """A name may be in any script, so only its Latin letters are drawn. The link has it all."""
    label = NOT_LATIN.sub("", name).strip()
    if 2 * len(label) <= len(name):
        return _("Player %(number)s") % {"number": seat + 1}
    while width_of(label, 34) > LONGEST_NAME:
        label = label[:-2] + "…"
    return label
