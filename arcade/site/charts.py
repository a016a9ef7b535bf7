"""Lays out a small bar chart for `site/chart.html`, in percent, so that it stretches to fit."""

import math
from datetime import datetime
from typing import Any, NamedTuple

WIDEST_BAR = 8


class Bar(NamedTuple):
    value: float
    at: datetime
    is_marked: bool


def bar_chart(bars: list[Bar], top: int | None = None) -> dict[str, Any] | None:
    """`bars` come oldest first. The scale runs from 0 to `top`, or to a round number above all."""
    if not any(bar.value for bar in bars):
        return None
    top = top or _round_above(max(bar.value for bar in bars))
    step = 100 / len(bars)
    width = min(0.75 * step, WIDEST_BAR)
    drawn = [
        bar._asdict()
        | {"x": (index + 0.5) * step - width / 2, "width": width}
        | {"y": 100 - 100 * bar.value / top, "height": 100 * bar.value / top}
        for index, bar in enumerate(bars)
    ]
    return {"bars": drawn, "ticks": [top, top // 2, 0]}


def _round_above(value: float) -> int:
    """One whose half is round too."""
    unit = 10 ** math.floor(math.log10(max(value, 10)))
    return next(times * unit for times in (1, 2, 3, 4, 5, 6, 8, 10) if times * unit >= value)
