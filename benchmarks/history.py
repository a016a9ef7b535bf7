"""Every page, command, admin list and sweep, with a tenth of a year behind it and then with all.

The year has 3,000 members, 365 dailies of 300, 100 nights and 100,000 rated duels, and 200
are under way. Pages are found
in the URLconf, and asked for as a stranger, as the busiest member and as staff. Run
`python -m benchmarks.history`, and for PostgreSQL put `.ci/with-services` in front. Words after it
choose what to time.
"""

import sys
import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from math import inf
from statistics import median
from timeit import timeit
from unittest import mock
from uuid import UUID

import pytest
from django.conf import settings
from django.contrib import admin
from django.core.cache import cache
from django.db import connection, transaction
from django.test import Client
from django.urls import get_resolver, reverse
from django.utils import timezone

from benchmarks.site import throwaway_site  # isort: split

from arcade.accounts import sanctions
from arcade.accounts.models import Player
from arcade.accounts.personal_data import EXPIRIES
from arcade.base.background import SCHEDULE, app
from arcade.discord.commands import COMMANDS
from arcade.operations import retention
from arcade.operations.models import RetentionRun
from benchmarks.past import DAYS, Past
from benchmarks.targets import Targets
from duels.heats.models import Night
from duels.heats.nights import MOST_PLAYERS
from duels.heats.planning import MOST_HEATS
from duels.models import Duel, Heat, Uptime, today
from duels.review import jobs
from leaderboards.seasons import counting
from leaderboards.seasons.models import Award, CountedDay
from tests.arcade.test_visibility import addresses, routes
from tests.blocks.playing import Agent
from tests.clocks import stop_clock
from tests.duels.players import Browser
from tests.leaderboards.rated import rated_duel
from tests.leaderboards.servers import MOD, Community
from tests.standins.discord import CHANNEL, GUILD, DiscordStandIn

RUNS, TRIES = 3, 3  # A run is the best of its tries.
MOST_TIMES, LONGEST_HOLD_MS = 1.5, 100
SAME_WITHIN_MS = 1  # Less than this is the machine's noise.
WHOLE_HISTORY = "/players/me/data"  # It hands over all that a player has done, so it must grow.

Work = Callable[[], object]


def set_the_scene(discord: DiscordStandIn, patch: pytest.MonkeyPatch) -> Community:
    for name, value in discord.env.items():
        setattr(settings, name, value)
    settings.DISCORD_ALLOWED_CHANNELS = {(GUILD, CHANNEL)}
    settings.ARCADE_RATE_LIMITS, settings.ALLOWED_HOSTS = False, ["testserver"]
    patch.setattr("duels.heats.results.hold_if_unfair", lambda *run: None)
    patch.setattr(jobs, "enqueue_on_commit", lambda task, job_id: jobs.do(UUID(job_id)))
    Heat.objects.all().delete()
    Uptime.objects.all().delete()  # Or all that follows would fall in an outage.
    club = Community(discord, stop_clock(patch), on=(today() + timedelta(days=62)).replace(day=28))
    night = club.night(club.mod, club.bo, by=MOD)
    night.begin()
    night.play_heat(40, 5)
    club.play_daily(club.mod, club.bo)
    rated_duel(club.bo, club.mod)
    club.ada.start(level="easy", moves=256)
    club.ada.finish()
    Browser(club.cy.player).join(club.bo.start("friend"))
    Duel.objects.update(packed=False)
    return club


def pages(club: Community) -> Iterator[tuple[str, Work]]:
    staff = Browser(Player.objects.create_superuser("staff", "a long password")).client
    agent, duel = Agent("Builder", at=(100, 60, 100)), club.ada.duel["id"]
    arguments = {
        "player_id": [club.mod.player.pk, club.bo.player.pk],
        "agent_id": [agent.player.pk],
        "builder_id": [agent.builder.pk],
        **dict.fromkeys(["duel_id", "id", "study_id", "job_id", "link"], (duel,)),
        "key": ["0" * 32],
        **dict.fromkeys(["card_id", "game_id", "x", "y", "z"], (1,)),
        **{"name": ["corner"], "goal": [2048], "moves": [70]},
        "kind": ["duels", "server", "channel"],
        "discord_id": [GUILD],
        "day": [today() - timedelta(days=1)],
        "night_id": [(night := Night.objects.latest("starts_at")).id],
        "code": [night.code],
        "finish_id": [club.bo.player.finishes.get(member=None).pk],
    }
    paths = {path for route in routes(get_resolver()) for path in addresses(route, arguments)}
    paths |= {f"/daily?server={GUILD}", f"/leaderboards/ratings?scope=server/{GUILD}"}
    paths |= {f"/api/v1/leaderboards/season?server={GUILD}"}
    paths |= {f"{path}?board=110000000000789a" for path in ("/api/v1/analysis", "/analysis")}
    paths |= {f"/servers/{GUILD}/mod?player={club.mod.player.pk}"}
    viewers = {"a stranger": Client(), "the busiest": club.mod.client, "another": club.bo.client}
    for path in sorted(paths - {WHOLE_HISTORY}):
        for who, client in viewers.items():
            if who == "another" and not path.startswith("/players/"):
                continue
            if client.get(path).status_code in (200, 302):
                yield f"{path} for {who}", partial(client.get, path)
    lists = [
        reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        for model in admin.site._registry
    ]
    own = reverse("admin:accounts_player_change", args=[club.mod.player.pk])
    for path in ("/admin/", "/metrics", own, *lists):
        yield path, partial(staff.get, path)


def undone(work: Work) -> None:
    with transaction.atomic():
        work()
        transaction.set_rollback(True)


def chores(club: Community) -> Iterator[tuple[str, Work]]:
    for name in COMMANDS:
        yield f"/{name}", partial(undone, partial(club.type, name, MOD))
    yield "Play anyone", partial(undone, partial(club.mod.start, "anyone"))
    app.loader.import_default_modules()
    for name in SCHEDULE:
        yield name, app.tasks[name]
    for kind in EXPIRIES:
        yield f"Retention finds a batch of {kind}", partial(find_a_batch, kind)


def find_a_batch(kind: str) -> None:
    """After a week, when most of what it meets is kept."""
    cutoffs = dict.fromkeys(EXPIRIES, timezone.now() - timedelta(days=7))
    retention.find(RetentionRun(), kind, cutoffs)


def timed(work: Work) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - started)

    cache.clear()
    return min(once() for _ in range(TRIES))


def time_all(works: dict[str, Work]) -> dict[str, float]:
    runs = [{name: timed(work) for name, work in works.items()} for _ in range(RUNS)]
    return {name: median(run[name] for run in runs) for name in works}


def longest_transaction(work: Work) -> float:
    """In milliseconds, from taking the write lock to its commit."""
    holds, commit, begin = [0.0], connection.commit, connection.set_autocommit
    began = time.perf_counter()

    def note_begin(*args: bool, **options: bool) -> None:
        nonlocal began
        begin(*args, **options)
        began = time.perf_counter()

    def note_commit() -> None:
        commit()
        holds.append(time.perf_counter() - began)

    with (
        mock.patch.object(connection, "set_autocommit", note_begin),
        mock.patch.object(connection, "commit", note_commit),
    ):
        work()
    return 1000 * max(holds)


def count_yesterday() -> None:
    yesterday = today() - timedelta(days=1)
    Award.objects.filter(server=GUILD, day=yesterday).update(points=0)
    CountedDay.objects.filter(day=yesterday).delete()
    app.tasks["leaderboards.seasons.tasks.count_ended_days"]()
    assert Award.objects.filter(server=GUILD, day=yesterday, points=10).exists()


def ban_and_lift(player: Player) -> None:
    for lifted in (False, True):
        sanctions.ban(player, lifted=lifted)
        counting.catch_up(inf)


def apply_retention() -> None:
    days = retention.days_of(retention.current_policy()) | {"nights": 180, "seasons": 180}
    for kind in days:
        retention.work(RetentionRun.objects.create(days={kind: days[kind]}).pk, seconds=0.5)


def main() -> None:
    targets = Targets()
    with (
        throwaway_site() as site,
        DiscordStandIn() as discord,
        pytest.MonkeyPatch.context() as patch,
    ):
        site.stop()
        club = set_the_scene(discord, patch)
        past = Past(club.mod.player)
        past.live_through(range(1, DAYS // 10 + 1))
        works = dict([*pages(club), *chores(club)])
        works = {
            name: work
            for name, work in works.items()
            if any(word in name for word in sys.argv[1:] or [""])
        }
        tenth = time_all(works)
        past.live_through(range(DAYS // 10 + 1, DAYS + 1))
        year = time_all(works)
        ratios = {name: year[name] / tenth[name] for name in works}
        for name in sorted(works, key=ratios.__getitem__):
            holds = ratios[name] <= MOST_TIMES or year[name] - tenth[name] < SAME_WITHIN_MS
            line = f"{tenth[name]:6.1f} ms, then {year[name]:6.1f} ms, {ratios[name]:4.1f} times"
            targets.check(f"{line}: {name}", holds)
        sweeps = {name: works[name] for name in SCHEDULE if name in works}
        past.night(timezone.now(), players=MOST_PLAYERS, heats=MOST_HEATS)
        recounts = partial(ban_and_lift, club.mod.player)
        seconds = median(timeit(recounts, number=1) for _ in range(RUNS)) / 2
        targets.most("Recounting a year of one player's contests, in seconds", seconds, 30)
        sweeps |= {
            "counting a day": count_yesterday,
            "recounting all of the busiest's contests": recounts,
            "retention": apply_retention,
        }
        for name, work in sweeps.items():
            if (held := median(longest_transaction(work) for _ in range(RUNS))) > 5:
                targets.most(f"The longest transaction of {name}, in ms", held, LONGEST_HOLD_MS)
    targets.exit()


if __name__ == "__main__":
    main()
