"""How many round trips a duel's page takes before it opens its socket, on a line of 300 ms.

Chromium adds the delay to each request, over HTTP/1.1 with its six connections. The time that the
page takes with no delay is subtracted. Run `python -m benchmarks.slow_line`.
"""

from statistics import median

from playwright.sync_api import Browser, sync_playwright

from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from tests import chromium
from tests.conftest import PHONE
from tests.duels.remote import Remote

RUNS = 3
DELAY_MS = 300
NOTE_SOCKET = """WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); window.openedAt ??= performance.now(); }
}"""


def cold_and_warm_ms(browser: Browser, guest: Remote, delay_ms: int) -> list[float]:
    with browser.new_context(**PHONE) as context:
        session = {"name": "sessionid", "value": guest.http.cookies["sessionid"]}
        context.add_cookies([session | {"url": guest.site.url}])
        page = context.new_page()
        page.add_init_script(NOTE_SOCKET)
        line = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        tools = context.new_cdp_session(page)
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", line | {"latency": delay_ms})
        times = []
        for _ in range(2):
            page.goto(f"{guest.site.url}/duels/{guest.duel['id']}", wait_until="networkidle")
            times.append(page.wait_for_function("() => window.openedAt").json_value())
            page.goto("about:blank")
        return times


def main() -> None:
    targets = Targets()
    with throwaway_site() as site, sync_playwright() as playwright:
        browser, guest = chromium.launch(playwright), Remote(site)
        guest.start(format="summit")
        quick, slow = (
            [*zip(*(cold_and_warm_ms(browser, guest, delay) for _ in range(RUNS)), strict=True)]
            for delay in (0, DELAY_MS)
        )
    for cache, most, base, delayed in zip(("cold", "warm"), (4, 2), quick, slow, strict=True):
        trips = (median(delayed) - median(base)) / DELAY_MS
        line = f"With a {cache} cache: {median(delayed):.0f} ms, {trips:.1f} round trips"
        targets.check(f"{line} (at most {most})", trips <= most)
    targets.exit()


if __name__ == "__main__":
    main()
