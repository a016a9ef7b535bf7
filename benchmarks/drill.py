"""The fault drill: breaks each part of a site under load, then checks that nothing was lost.

Run `.ci/with-services python -m benchmarks.drill`. Without the services, it runs the faults
that the embedded set-up has parts for.
"""

import asyncio
import math
import os
import signal
import statistics
import subprocess
import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial

import httpx
from django.db import connection
from django.utils import timezone

from arcade.operations import load
from benchmarks.site import throwaway_site
from benchmarks.targets import Targets
from duels.actions import playing
from duels.game.record import verifier
from duels.models import AWAITS_PACKING, Duel, Event
from duels.viewing.downloads import stored_of
from duels.viewing.secrecy import sight_of
from leaderboards.models import Result
from tests.duels.players import Browser, person
from tests.duels.processes import children_of
from tests.site import Site, wait_for
from tests.standins.jev import JevStandIn

PLAYERS = 60
AGAINST_JEV = 6
OLD_GUEST_DUELS = 300
OUTAGE_SECONDS = 3
FREEZE_SECONDS = 30
CALM_SECONDS = 8
JEV_SECONDS = 0.05

Fault = Callable[[], object]


def faults_of(site: Site, jev: JevStandIn, tally: load.Tally, targets: Targets) -> dict[str, Fault]:
    def kill(role: str) -> Fault:
        def fault() -> None:
            site.kill(role)
            time.sleep(OUTAGE_SECONDS)
            site.start(role)

        return fault

    def restart(service: str) -> Fault:
        script = f"stop_{service} && sleep {OUTAGE_SECONDS} && start_{service}"
        return partial(subprocess.run, ["bash", "-c", script], check=True)

    def freeze_redis() -> None:
        script = f"freeze_redis && sleep {FREEZE_SECONDS} && thaw_redis"
        with subprocess.Popen(["bash", "-c", script]):
            time.sleep(OUTAGE_SECONDS)
            before, asked_at = len(tally.seconds), time.monotonic()
            status = httpx.get(f"{site.url}/healthz", timeout=FREEZE_SECONDS).status_code
            took = time.monotonic() - asked_at
            time.sleep(FREEZE_SECONDS - 2 * OUTAGE_SECONDS)
            moves = tally.seconds[before:]
        targets.check(
            f"Redis frozen: /healthz gave {status} in {took:.2f} s", status == 503 and took < 1
        )
        typical = statistics.median(moves or [math.inf])
        targets.check(
            f"Redis frozen: {len(moves):,} moves, at a median of {typical * 1000:.0f} ms",
            typical < 0.5,
        )

    def jev_fails(mode: object, delay: float = JEV_SECONDS) -> Fault:
        def fault() -> None:
            jev.mode, jev.delay = mode, delay
            time.sleep(2 * OUTAGE_SECONDS)
            jev.mode, jev.delay = "ok", JEV_SECONDS
            retry_paused()

        return fault

    def apply_retention() -> None:
        done = site.run("maintenance", "--guest-days", 30, "--apply")
        assert done.returncode == 0, done.stderr

    def kill_while_packing() -> None:
        """Packing every ended duel again gives it a backlog, such as an upgrade does."""
        wait_for(lambda: Duel.objects.filter(packed=True).update(packed=None), what="a packed duel")
        wait_for(Duel.objects.filter(packed=True).exists, what="packing")
        kill("worker" if site.is_full else "web")()

    def kill_children() -> None:
        for process in site.processes.values():
            for child in children_of(process.pid):
                os.kill(child, signal.SIGKILL)

    faults = {
        "kill -9 of the web process": kill("web"),
        "kill -9 of the engine, the verifier, the packer and the coach": kill_children,
        "kill -9 in the middle of packing": kill_while_packing,
    }
    if site.is_full:
        faults |= {
            "kill -9 of the worker": kill("worker"),
            "kill -9 of beat": kill("beat"),
            "Redis frozen, and thawed": freeze_redis,
            "Redis restarted empty": restart("redis"),
            "PostgreSQL stopped at once, and restarted": restart("postgres"),
        }
    return faults | {
        "Jev slow": jev_fails("ok", delay=3),
        "Jev down": jev_fails(503),
        "Jev talking nonsense": jev_fails("nonsense"),
        "Retention applied": apply_retention,
    }


def retry_paused() -> None:
    """As each paused duel's player would."""
    connection.close()  # It may date from before PostgreSQL's restart.
    for duel in Duel.objects.exclude(pause=""):
        playing.retry(duel.id, duel.player_in(0))


def add_old_guest_duels() -> None:
    for _ in range(OLD_GUEST_DUELS // 3):
        guest = Browser()
        guest.client.defaults["HTTP_HOST"] = "127.0.0.1"
        for _ in range(3):
            guest.start()
            guest.post("resign")
    long_ago = timezone.now() - timedelta(days=60)
    wait_for(lambda: not Duel.objects.filter(verified=None).exists(), 300)
    Duel.objects.update(started_at=long_ago, ended_at=long_ago)


def signed_in_players(url: str, tally: load.Tally) -> list[load.LoadPlayer]:
    """People, not guests, so that their duels are published."""
    tls, players = httpx.create_ssl_context(), []
    for number in range(PLAYERS):
        terms = {"opponent": "jev" if number < AGAINST_JEV else "engine", "moves": 256}
        players.append(load.LoadPlayer(url, terms, tally, tls))
        session = Browser(person(f"Player {number}")).client.cookies["sessionid"].value
        players[-1].http.cookies.set("sessionid", session, domain="127.0.0.1")
    return players


async def drill(
    players: list[load.LoadPlayer], tally: load.Tally, faults: dict[str, Fault]
) -> None:
    for player in players:
        await player.start_duel()
    tally.opens_at = time.monotonic()
    playing_on = asyncio.gather(*(player.play() for player in players))
    for name, fault in faults.items():
        await asyncio.sleep(CALM_SECONDS)
        await asyncio.to_thread(fault)
        print(f"       {name}: {len(tally.seconds):,} moves so far", flush=True)
    await asyncio.sleep(CALM_SECONDS)
    for player in players:
        player.starts_another = False
    await playing_on
    tally.closes_at = time.monotonic()


def check(targets: Targets, tally: load.Tally) -> None:
    def all_verified() -> bool:
        retry_paused()
        return not Duel.objects.filter(pk__in=tally.acknowledged, verified=None).exists()

    wait_for(all_verified, 300, "every duel to finish")
    wait_for(lambda: not Duel.objects.filter(AWAITS_PACKING).exists(), 120, "packing")
    duels = list(Duel.objects.filter(pk__in=tally.acknowledged))
    lost = once = 0
    for duel in duels:
        stored = stored_of(sight_of(duel, duel.player_in(0)))
        moves = verifier.verify(stored.bundle(), duel.head).moves[0]
        journaled = {(move.before.round, move.direction) for move in moves}
        lost += len(set(tally.acknowledged[str(duel.id)]) - journaled)
        once += [event["type"] for event in stored.bundle()["events"]].count("duel_published") == 1

    answered = sum(map(len, tally.acknowledged.values()))
    finished = sum(duel.status == "finished" and bool(duel.verified) for duel in duels)
    begun, results = len(tally.acknowledged), Result.objects.count()
    old = Duel.objects.filter(seats__player__kind="guest").count()
    targets.check(f"Acknowledged moves lost: {lost} of {answered:,}", lost == 0)
    targets.check(f"Duels finished and verified: {finished} of {begun}", finished == begun)
    targets.check(f"Published exactly once: {once} of {begun}", once == results == begun)
    packed, rows = sum(bool(duel.packed) for duel in duels), Event.objects.filter(duel__in=duels)
    targets.check(f"Packed, with no row left: {packed} of {begun}", packed == begun and not rows)
    targets.check(f"Old guest duels left by retention: {old} of {OLD_GUEST_DUELS}", old == 0)


def main() -> None:
    targets, tally = Targets(), load.Tally()
    with JevStandIn(delay=JEV_SECONDS) as jev:
        env = {"TYPESAFE_API_KEY": jev.key, "TYPESAFE_BASE_URL": jev.url, "JEV_TIMEOUT_MS": "2000"}
        env["JEV_REQUESTS_PER_MINUTE"] = "3000"  # Or Jev would need minutes to finish its boards.
        with throwaway_site(**env) as site:
            site.may_raise = True
            add_old_guest_duels()
            faults = faults_of(site, jev, tally, targets)
            asyncio.run(drill(signed_in_players(site.url, tally), tally, faults))
            print(f"       {tally.summary()}")
            check(targets, tally)
    targets.exit()


if __name__ == "__main__":
    main()
