"""What a long Jev duel costs to replay and export. Run `python -m benchmarks.review`.

Jev is the tests' stand-in, made to favour the engine's moves so that it lasts to the cap.
It exits 1 if a target is missed.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.targets import Targets
from duels.game.record import verifier
from tests import chromium
from tests.review.games import jev_duel
from tests.site import ROOT, Site

MOST_DATA_BYTES = 300_000
MOST_GROWTH = 1.5  # How much more a round may cost in the long duel than in the short one.


def save_duel(rounds: int, folder: Path) -> Path:
    bundle = jev_duel(rounds, "master", strong=True)
    assert [len(moves) for moves in verifier.verify(bundle).moves] == [rounds, rounds]
    path = folder / f"{rounds}.json"
    path.write_text(json.dumps(bundle, separators=(",", ":")))
    return path


def cost_of_export(bundle: Path) -> tuple[float, float]:
    """CPU seconds and peak megabytes of the command. A small launcher takes the figures, since a
    child of this process would inherit its peak."""
    launcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)"
    )
    export = [sys.executable, ROOT / "manage.py", "export", bundle, bundle.with_suffix("")]
    said = subprocess.check_output([sys.executable, "-c", launcher, *export], text=True)
    seconds, megabytes = map(float, said.splitlines()[-1].split())
    return seconds, megabytes


def measure_exports(folder: Path, targets: Targets) -> None:
    print("| Rounds | Bundle | CPU seconds | Peak memory |\n|---|---|---|---|")
    costs = {}
    for rounds in (2, 200, 2000):
        bundle = save_duel(rounds, folder)
        seconds, megabytes = costs[rounds] = min(cost_of_export(bundle) for _ in range(3))
        size = bundle.stat().st_size / 1e6
        print(f"| {rounds:,} | {size:.2f} MB | {seconds:.1f} | {megabytes:.0f} MB |")
    # Two rounds stand for start-up: Python, Django and the compiled search.
    growth = [
        ((long - fixed) / 1998) / max((short - fixed) / 198, 1e-9)
        for fixed, short, long in zip(*costs.values(), strict=True)
    ]
    line = "A round at 2,000 against one at 200: time × {:.2f}, memory × {:.2f}".format(*growth)
    targets.check(line, max(growth) < MOST_GROWTH)


def measure_page(folder: Path, targets: Targets) -> None:
    bundle = save_duel(2048, folder)
    with Site(folder) as site, sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        page = browser.new_page()
        page.goto(f"{site.url}/replays/open")
        started = time.perf_counter()
        page.set_input_files("#file", bundle)
        page.wait_for_selector("#panels:visible", timeout=120_000)
        seconds, megabytes = time.perf_counter() - started, bundle.stat().st_size / 1e6
        print(f"\nImporting 2,048 rounds ({megabytes:.1f} MB) took {seconds:.1f} s.")
        page.wait_for_selector("#accuracy-box:not([hidden])", state="attached", timeout=120_000)

        address, page = page.url, browser.new_page()  # With nothing cached.
        page.goto(address, wait_until="networkidle")
        fetched = "performance.getEntries().filter((entry) => entry.transferSize)"
        sizes = page.evaluate(f"{fetched}.map((entry) => [entry.name, entry.transferSize])")
        data = sum(size for name, size in sizes if "/static/" not in name)
        requests: list[object] = []
        page.on("request", lambda request: requests.append(request))
        for _ in range(100):
            page.keyboard.press("ArrowLeft")
        assert page.inner_text("#caption") == "1,948 / 2,048"
        print(f"With scripts and fonts, the page is {sum(size for _, size in sizes):,} bytes.")
    targets.most("Bytes of HTML and data", data, MOST_DATA_BYTES)
    targets.most("Requests in 100 steps", len(requests), 0)


if __name__ == "__main__":
    targets = Targets()
    with TemporaryDirectory() as scratch:
        measure_exports(Path(scratch), targets)
        measure_page(Path(scratch), targets)
    targets.exit()
