"""What a counted game of 50,000 moves costs. Run `python -m benchmarks.counted`.

It plays `long_game` on a live site, three times over, and gives the medians. Most moves are written
straight to the database, with a person's uneven times, and those that are timed go by the socket.
"""

import gzip
import json
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import accumulate
from random import Random
from statistics import median
from unittest import mock

from django.db import connection, transaction
from django.db.models import Sum
from django.db.models.functions import Length
from django.utils import timezone
from playwright.sync_api import Browser, sync_playwright

from benchmarks import long_game
from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from duels.actions.settling import settle
from duels.actions.starting import start_endless
from duels.game.record import stored
from duels.models import Duel, PackedPart
from duels.review.models import Study
from duels.storage import journal
from duels.storage.saving import lock_duel
from tests import chromium
from tests.duels import players
from tests.duels.remote import Remote, hear, send
from tests.site import Site, wait_for

SEED, DIRECTIONS = long_game.game()
MOVES, TIMED_MOVES, TRIALS = len(DIRECTIONS), 80, 3
MOST_MEGABYTES = 400
OPENINGS = ("unfinished", "just ended", "packed")

figures: dict[str, list[float]] = defaultdict(list)


@contextmanager
def timing(what: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    figures[what].append(1000 * (time.perf_counter() - started))


def played_to(site: Site, round_: int) -> Remote:
    player, dice = players.person(), Random(round_)
    gaps = [dice.lognormvariate(-0.7, 0.9) for _ in range(round_)]
    began = timezone.now() - timedelta(seconds=sum(gaps))
    times = (began + timedelta(seconds=passed) for passed in accumulate(gaps))
    with (
        mock.patch("duels.seeds.new_seed", return_value=SEED),
        mock.patch("django.utils.timezone.now", return_value=began),
    ):
        duel_id = start_endless(player).id
    for first in range(0, round_, 1000):
        with transaction.atomic():
            duel = lock_duel(duel_id)
            duel.scribe.clock = times.__next__
            for direction in DIRECTIONS[first : min(first + 1000, round_)]:
                duel.scribe.move(0, direction)
            settle(duel)
    remote, session = Remote(site), players.Browser(player).client.cookies["sessionid"]
    remote.http.cookies.set("sessionid", session.value, "127.0.0.1")
    remote.send("/api/v1/duels", format="endless")
    return remote


def time_moves(early: Remote, late: Remote) -> None:
    """The two games move alternately, so that both meet the same noise."""
    with early.connect() as early_socket, late.connect() as late_socket:
        for number in range(TIMED_MOVES):
            for name, player, socket in ("early", early, early_socket), ("late", late, late_socket):
                round_ = player.duel["you"]["round"] + number
                with timing(name):
                    send(socket, type="move", round=round_, direction=DIRECTIONS[round_])
                    hear(socket, lambda heard, sent=round_: heard["you"]["round"] > sent)
                time.sleep(0.03)


def open_replay(browser: Browser, player: Remote, when: str) -> None:
    """With nothing cached, until the last board and the charts are drawn."""
    with browser.new_context() as context:
        url, cookies = player.site.url, player.http.cookies.items()
        context.add_cookies([{"name": name, "value": text, "url": url} for name, text in cookies])
        page = context.new_page()
        with timing(when):
            page.goto(f"{url}/duels/{player.duel['id']}/replay")
            page.wait_for_selector(".chart canvas")
        assert page.inner_text("#caption") == f"{MOVES:,} / {MOVES:,}"


def bytes_at_rest(duel: Duel) -> int:
    assert duel.events.count() == 0
    with connection.cursor() as cursor:  # The field would give its JSON, and not its bytes.
        columns = "length(story) + length(opinion)"
        key = duel.id if connection.vendor == "postgresql" else duel.id.hex
        cursor.execute(f"SELECT {columns} FROM review_study WHERE duel_id = %s", [key])
        [study] = cursor.fetchone()
    return study + PackedPart.objects.filter(duel=duel).aggregate(n=Sum(Length("content")))["n"]


def time_reading(player: Remote) -> None:
    http, path = player.http, player.path
    http.timeout = 600
    with timing("Its last 2,048 positions, the first time"):
        assert len(http.get(f"{path}/moves?after={MOVES - 2048}").json()) == 2048
    with timing("The lab, at its last move"):
        http.get(f"{path}/lab?round={MOVES - 1}").raise_for_status()
    with timing("Verifying it on the Record tab"):
        assert http.get(f"{path}/verification").json()["ok"]
    with timing("Its tables, as a zip"):
        http.get(f"{path}/export").raise_for_status()
    with timing("Its player's download of their data"):
        http.get("/players/me/data").raise_for_status()
    with timing("Its bundle"):
        bundle = http.get(f"{path}/bundle").content
    assert len(json.loads(bundle)["events"]) > MOVES
    gzipped, file = gzip.compress(bundle, 6), player.site.data_dir / "bundle.json.gz"
    file.write_bytes(gzipped)
    print(f"Its bundle has {len(bundle) / 1e6:.1f} MB, and gzipped {len(gzipped) / 1e6:.1f} MB.")
    with timing("tile-arcade verify"):
        player.site.run("verify", file, check=True)
    with timing("Importing the bundle"):
        headers = {"X-CSRFToken": http.cookies["csrftoken"]}
        http.post("/api/v1/imports", files={"file": gzipped}, headers=headers).raise_for_status()
    wait_for(lambda: not Study.objects.exclude(coach_due_at=None).exists(), 600)


def trial(site: Site, browser: Browser) -> None:
    early, late = played_to(site, 50 - TIMED_MOVES // 2), played_to(site, MOVES - TIMED_MOVES)
    time_moves(early, late)
    open_replay(browser, late, "unfinished")
    row = Duel.objects.filter(pk=late.duel["id"])
    rows = journal.stored(row.get(), row.get().seq, {"head": row.get().head})
    with timing("Packing it, alone"):
        stored.pack(rows)

    late.post("resign")
    with timing("From its end until it is packed and coached"):
        with timing("From its end until it is verified"):
            open_replay(browser, late, "just ended")
            with timing("Another game's verification, meanwhile"):
                early.post("resign")
                wait_for(lambda: early.look()["verified"])
            wait_for(lambda: late.look()["verified"])
        wait_for(row.filter(packed=True, study__opinion__isnull=False).exists, 600)
    open_replay(browser, late, "packed")
    figures["bytes"].append(bytes_at_rest(row.get()) / MOVES)
    time_reading(late)


def main() -> None:
    with throwaway_site(ARCADE_RATE_LIMITS="off") as site, sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        for _ in range(TRIALS):
            trial(site, browser)
        most_held = site.memory()
        connection.close()  # Under Playwright it is another, which would outlast the database.
    targets, medians = Targets(), {what: median(each) for what, each in figures.items()}
    targets.ratio(f"Move {MOVES:,}, and move 50", medians.pop("late"), medians.pop("early"), 1.2)
    for when in OPENINGS:
        targets.most(f"Milliseconds to open its replay, {when}", medians.pop(when), 2000)
    size = medians.pop("bytes")
    targets.check(f"Bytes a move at rest, with its study: {size:.1f} (at most 16)", size <= 16)
    targets.most("The most that the web process held, in MB", most_held, MOST_MEGABYTES)
    for what, ms in medians.items():
        print(f"       {what}: {ms / 1000:.1f} s")
    targets.exit()


if __name__ == "__main__":
    main()
