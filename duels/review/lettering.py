"""Writes words into a picture, in the fonts that we ship: one Latin, and one Simplified Chinese."""

import re
from functools import cache

from django.conf import settings
from PIL import ImageDraw, ImageFont

CHINESE = "\u3001-\u303f\u4e00-\u9fff\uff01-\uff5e“”"
NOT_LATIN = re.compile(r"[^ -~\xa0-\xff…’œŒ]")
UNPRINTABLE = re.compile(f"(?![{CHINESE}]){NOT_LATIN.pattern}")
RUNS = re.compile(f"([{CHINESE}]+)|([^{CHINESE}]+)")


def write(
    pen: ImageDraw.ImageDraw,
    at: tuple[float, float],
    text: str,
    colour: str,
    size: int,
    *,
    align: float = 0,
    room: int | None = None,
) -> None:
    """`at` is on the baseline, and `align` says how far along the text: 0.5 is its middle.
    The text shrinks to fit the `room`."""
    if room:
        size = min(size, int(size * room / width_of(text, size)))
    left = at[0] - align * width_of(text, size)
    for run, font in _runs(text, size):
        pen.text((left, at[1]), run, colour, font, anchor="ls")
        left += font.getlength(run)


def width_of(text: str, size: int) -> float:
    return sum(font.getlength(run) for run, font in _runs(text, size))


def _runs(text: str, size: int) -> list[tuple[str, ImageFont.FreeTypeFont]]:
    return [
        (chinese, _kuaile(size)) if chinese else (latin, inter(size))
        for chinese, latin in RUNS.findall(UNPRINTABLE.sub("", text))
    ]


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


@cache
def _kuaile(size: int) -> ImageFont.FreeTypeFont:
    return _font("zcool-kuaile-*.woff2", size)
