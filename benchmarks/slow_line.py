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
MOST_TRIPS = {"cold": 4, "warm": 2}
LOCALES = ("en-US", "pt-BR")  # Any but English also loads its catalogue.
NOTE_SOCKET = """WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); window.openedAt ??= performance.now(); }
}"""


def cold_and_warm_ms(browser: Browser, guest: Remote, delay_ms: int, locale: str) -> list[float]:
    with browser.new_context(**PHONE, locale=locale) as context:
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
        for locale in LOCALES:
            quick, slow = (
                zip(
                    *(cold_and_warm_ms(browser, guest, delay, locale) for _ in range(RUNS)),
                    strict=True,
                )
                for delay in (0, DELAY_MS)
            )
            for (cache, most), base, delayed in zip(MOST_TRIPS.items(), quick, slow, strict=True):
                trips = (median(delayed) - median(base)) / DELAY_MS
                line = f"{locale}, {cache} cache: {median(delayed):.0f} ms, {trips:.1f} round trips"
                targets.check(f"{line} (at most {most})", trips <= most)
    targets.exit()


if __name__ == "__main__":
    main()
