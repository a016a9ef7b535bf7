import time
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

REPORT_SECONDS = 0.3


class Progress:
    """Tells how far some work has come: at each new stage, and otherwise now and then."""

    def __init__(self, tell: Callable[[str, float], object]) -> None:
        self.tell, self.stage, self.reported_at = tell, "", 0.0

    def report(self, stage: str, share: float) -> None:
        if stage != self.stage or time.monotonic() - self.reported_at >= REPORT_SECONDS:
            self.stage, self.reported_at = stage, time.monotonic()
            self.tell(stage, share)

    def through(self, stage: str, items: Iterable[T], count: int) -> Iterator[T]:
        for done, item in enumerate(items):
            self.report(stage, min(done / max(count, 1), 1))
            yield item
