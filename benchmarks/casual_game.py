"""The casual game on a slow phone: a move, an Undo, opening it, and saving it.

Run `python -m benchmarks.casual_game`. Chromium's processor is throttled 4 times. A move's time is
that of the longest of its first five frames, from the key or the frame's start to its paint. The
moves are the last 40 of a real game, a quarter of a second apart, with sound and animation on.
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
from duels.game.rules.board import Board, place, play, slide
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
    const frames = [];
    await new Promise((resolve) => {
      const draw = (number) => {
        const [began, drawn] = [performance.now(), new MessageChannel()];
        if (number < 4) requestAnimationFrame(() => draw(number + 1));
        const press = { key: code, code, bubbles: true };
        if (!number) document.body.dispatchEvent(new KeyboardEvent("keydown", press));
        // A message waits for this frame's layout and paint.
        drawn.port1.onmessage = () => frames.push(performance.now() - began) > 4 && resolve();
        drawn.port2.postMessage(null);
      };
      requestAnimationFrame(() => draw(0));
    });
    times.push(Math.max(...frames));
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


def keys_and_dice(start: list[int], moves: str) -> tuple[list[str], list[float]]:
    """For the last moves: their keys, and what `Math.random` must give for their new tiles."""
    cut = len(moves) - records.MOVE_LENGTH * TIMED_MOVES
    board, keys, dice = records.replay(records.USUAL, Board(tuple(start)), moves[:cut]), [], []
    for direction, spawn in records.moves_in(moves[cut:]):
        free = [cell for cell, tile in enumerate(slide(board.cells, direction).cells) if not tile]
        keys.append(f"Arrow{direction.capitalize()}")
        dice += [(free.index(spawn.cell) + 0.5) / len(free), spawn.value == 2]
        board = place(board, direction, spawn)
    return keys, list(map(float, dice))


def in_browser(browser: Browser, url: str, start: list[int], moves: str) -> dict[str, float]:
    page, (keys, dice) = browser.new_page(**PHONE), keys_and_dice(start, moves)
    game = {"key": secrets.token_hex(16), "rows": 4, "columns": 4, "start": start}
    game |= {"moves": moves[: -records.MOVE_LENGTH * TIMED_MOVES], "usedUndo": True}
    game |= {"playedAt": 0, "revision": "", "kept": 0, "isUnsent": True}
    page.add_init_script(f"localStorage['casual-game'] ??= {json.dumps(json.dumps(game))}")
    page.goto(f"{url}/solo")
    page.wait_for_function("() => navigator.serviceWorker.controller")
    page.wait_for_load_state("networkidle")
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": THROTTLING})
    page.reload()
    opened = page.evaluate("performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd")
    page.evaluate("(dice) => { Math.random = () => dice.shift(); }", dice)
    times = page.evaluate(PRESS, keys)
    assert page.evaluate("localStorage['casual-game']").count(moves[-30:]), "It went another way."
    undone = page.evaluate(PRESS, ["KeyU"] * TIMED_MOVES)
    page.context.close()
    return {
        "a move": median(times),
        "a move, p90": quantiles(times, n=10)[-1],
        "an Undo": median(undone),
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
