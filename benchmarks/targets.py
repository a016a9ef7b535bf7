import sys


class Targets:
    """Prints each figure beside its target, and exits 1 if any was missed."""

    def __init__(self) -> None:
        self.missed = False

    def check(self, line: str, holds: bool) -> None:
        print(f"{'ok    ' if holds else 'MISSED'} {line}", flush=True)
        self.missed |= not holds

    def most(self, what: str, figure: float, most: float) -> None:
        self.check(f"{what}: {figure:,.0f} (at most {most:,})", figure <= most)

    def ratio(self, what: str, ms: float, baseline_ms: float, most: float) -> None:
        times = ms / baseline_ms
        line = f"{what}: {ms:.2f} ms and {baseline_ms:.2f} ms, {times:.2f} times (at most {most})"
        self.check(line, times <= most)

    def exit(self) -> None:
        sys.exit(self.missed)
