"""The casual game on a slow phone: a move, an Undo, opening it, and saving it.

Run `python -m benchmarks.casual_game`. Chromium's processor is throttled 4 times. A move is timed
from its key to the end of the frame that draws it, less any wait for that frame to begin.
"""

import json
import secrets
import time
from statistics import median, quantiles

import httpx
from playwright.sync_api import Browser, sync_playwright

from benchmarks import long_game
from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from duels.game.rules import records, spawns
from duels.game.rules.board import play
from tests import chromium
from tests.conftest import PHONE

RUNS = 3
THROTTLING = 4
TIMED_MOVES = 40
FRAME_MS = 1000 / 60
PRESS = """async (keys) => {
  const times = [];
  for (const code of keys) {
    await new Promise((resolve) => setTimeout(resolve, 250));
    await new Promise(requestAnimationFrame);
    const began = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: code, code, bubbles: true }));
    const drawn = new MessageChannel(); // A message waits for this frame's layout and paint.
    await new Promise((resolve) => {
      drawn.port1.onmessage = resolve;
      drawn.port2.postMessage(null);
    });
    times.push(performance.now() - began);
  }
  return times;
}"""


def long_record() -> tuple[list[int], str]:
    seed, directions = long_game.game()
    board = start = spawns.starting_board(seed)
    moves = []
    for direction in directions:
        board, spawn = play(board, direction, spawns.after_move(seed, board.round))
        moves.append(records.written(direction, spawn))
    return list(start.cells), "".join(moves)


def in_browser(browser: Browser, url: str, start: list[int], moves: str) -> dict[str, float]:
    """Each move is undone, so that it is always played from the record's own last board."""
    page = browser.new_page(**PHONE)
    moves, way = moves[: -records.MOVE_LENGTH], records.LETTERS[moves[-records.MOVE_LENGTH]]
    game = {"key": secrets.token_hex(16), "rows": 4, "columns": 4, "start": start, "moves": moves}
    game |= {"usedUndo": True, "playedAt": 0, "revision": "", "kept": 0, "isUnsent": True}
    page.add_init_script(f"localStorage['casual-game'] ??= {json.dumps(json.dumps(game))}")
    page.goto(f"{url}/solo")
    page.wait_for_function("() => navigator.serviceWorker.controller")
    page.wait_for_function("() => !JSON.parse(localStorage['casual-game']).isUnsent")
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": THROTTLING})
    page.reload()
    opened = page.evaluate("performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd")
    times = page.evaluate(PRESS, [f"Arrow{way.capitalize()}", "KeyU"] * TIMED_MOVES)
    page.context.close()
    return {
        "a move": median(times[0::2]),
        "a move, p90": quantiles(times[0::2], n=10)[-1],
        "an Undo": median(times[1::2]),
        "opening it": opened,
    }


def on_the_site(url: str, start: list[int], moves: str) -> dict[str, float]:
    with httpx.Client(base_url=url, timeout=60) as client:
        client.headers["X-CSRFToken"] = client.get("/solo").cookies["csrftoken"]
        path, revision, times = f"/api/v1/casual/{secrets.token_hex(16)}", "", {}
        kept = len(moves) // records.MOVE_LENGTH - 10
        for name, sent in (
            ("saving all of it", {"moves": moves[: kept * records.MOVE_LENGTH]}),
            ("saving 10 more moves", {"kept": kept, "moves": moves[kept * records.MOVE_LENGTH :]}),
        ):
            began, terms = time.perf_counter(), {"rows": 4, "columns": 4, "start": start}
            reply = client.post(path, json=terms | sent | {"revision": revision})
            times[name], revision = 1000 * (time.perf_counter() - began), reply.json()["revision"]
    return times


def main() -> None:
    targets, (start, moves) = Targets(), long_record()
    with throwaway_site() as site, sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        for length in (50, long_game.MOVES):
            given = site.url, start, moves[: records.MOVE_LENGTH * length]
            runs = [in_browser(browser, *given) | on_the_site(*given) for _ in range(RUNS)]
            for name in runs[0]:
                ms = median(run[name] for run in runs)
                line = f"At move {length:,}, {name}: {ms:.1f} ms"
                if name in ("a move", "an Undo"):
                    targets.check(f"{line} (at most {FRAME_MS:.1f})", ms <= FRAME_MS)
                else:
                    print(f"       {line}", flush=True)
    targets.exit()


if __name__ == "__main__":
    main()
