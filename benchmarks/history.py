"""Every page, command, admin list and sweep, with a tenth of a year behind it and then with all.

The year has 3,000 members, 365 dailies of 300, 100 nights, 100,000 rated duels, 36,500 counted
games, as many casual ones, and 3,650 opened replays. 200 duels are under way. Pages are found in
the URLconf, and asked for as a stranger, as the busiest member and as staff. Then the World's
leaderboards are timed again, with 100,000 more players on them.

Run `python -m benchmarks.history`, and for PostgreSQL put `.ci/with-services` in front. Words after
it choose what to time.
"""

import sys
import time
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial
from math import inf
from statistics import median
from timeit import timeit
from typing import Any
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
from arcade.flows import places
from arcade.operations import retention
from arcade.operations.models import RetentionRun
from benchmarks.past import DAYS, Past
from benchmarks.targets import Targets
from duels import tasks
from duels.heats.models import Night
from duels.heats.nights import MOST_PLAYERS
from duels.heats.planning import MOST_HEATS
from duels.models import Duel, Heat, Uptime, today
from duels.review import coaching, jobs
from duels.solo.models import Game
from leaderboards.scores.standings import periods_at, place_of
from leaderboards.seasons import counting
from leaderboards.seasons.models import Award, CountedDay
from tests.arcade.test_visibility import addresses, routes
from tests.blocks.playing import Agent
from tests.casual.games import Casual
from tests.clocks import stop_clock
from tests.duels.players import Browser, short_lived_move
from tests.leaderboards.rated import rated_duel
from tests.leaderboards.servers import MOD, Community
from tests.records.files import file_of, upload
from tests.standins.discord import CHANNEL, GUILD, DiscordStandIn

RUNS, TRIES = 3, 3  # A run is the best of its tries.
MOST_TIMES, LONGEST_HOLD_MS = 1.5, 100
CROWD, MOST_TIMES_IN_A_CROWD = 100_000, 3
SAME_WITHIN_MS = 1  # Less than this is the machine's noise.
WHOLE_HISTORY = "/players/me/data"  # It hands over all that a player has done, so it must grow.

Work = Callable[[], object]


def is_chosen(name: str) -> bool:
    return any(word in name for word in sys.argv[1:] or [""])


def set_the_scene(discord: DiscordStandIn, patch: pytest.MonkeyPatch) -> Community:
    for name, value in discord.env.items():
        setattr(settings, name, value)
    settings.DISCORD_ALLOWED_CHANNELS = {(GUILD, CHANNEL)}
    settings.ARCADE_RATE_LIMITS, settings.ALLOWED_HOSTS = False, ["testserver"]
    patch.setattr("duels.heats.results.hold_if_unfair", lambda *run: None)
    patch.setattr(jobs, "enqueue_on_commit", lambda task, job_id: jobs.do(UUID(job_id)))
    patch.setattr("duels.heats.admin.NightAdmin.list_per_page", 10)  # So that it is always full.
    Heat.objects.all().delete()
    Uptime.objects.all().delete()  # Or all that follows would fall in an outage.
    club = Community(discord, stop_clock(patch), on=(today() + timedelta(days=62)).replace(day=28))
    night = club.night(club.mod, club.bo, by=MOD)
    night.begin()
    night.play_heat(40, 5)
    club.play_daily(club.mod, club.bo)
    rated_duel(club.bo, club.mod)
    club.mod.start_counted()
    club.mod.finish()
    Casual().play().save(club.mod)
    upload(club.mod.client, file_of(Casual(seed=1).play()))
    club.ada.start(level="easy", moves=256)
    club.ada.finish()
    Browser(club.cy.player).join(club.bo.start("friend"))
    Duel.objects.update(packed=False)
    coaching.coach_waiting()
    return club


def world_leaderboards() -> set[str]:
    """The first page of each, and one far down."""
    boards = {
        "/leaderboards?ladder=endless": place_of(12_000, 0),
        "/api/v1/leaderboards/endless?scope=world": place_of(12_000, 0),
        "/leaderboards/ratings?scope=world": place_of(1200, 0),
    }
    return {*boards, *(f"{path}&start={place}" for path, place in boards.items())}


def pages(club: Community, past: Past) -> Iterator[tuple[str, Work]]:
    staff = Browser(Player.objects.create_superuser("staff", "a long password")).client
    agent, duel = Agent("Builder", at=(100, 60, 100)), club.ada.duel["id"]
    arguments = {
        "player_id": [club.mod.player.pk, club.bo.player.pk],
        "agent_id": [agent.player.pk],
        "builder_id": [agent.builder.pk],
        "duel_id": [duel, past.result.duel_id],
        "id": [duel, past.result.duel_id, past.casual.pk, past.opened.link],
        **dict.fromkeys(["study_id", "job_id"], (duel,)),
        **{"key": [past.casual.key], "game_id": [past.casual.pk], "link": [past.opened.link]},
        **dict.fromkeys(["card_id", "x", "y", "z"], (1,)),
        **{"name": ["corner"], "goal": [2048], "moves": [70]},
        "kind": ["duels", "server", "channel"],
        "discord_id": [GUILD],
        "day": [today() - timedelta(days=1)],
        "night_id": [(night := Night.objects.latest("starts_at")).id],
        "code": [night.code],
        "finish_id": [club.bo.player.finishes.get(member=None).pk, past.counted.pk],
    }
    paths = {path for route in routes(get_resolver()) for path in addresses(route, arguments)}
    paths |= {f"/daily?server={GUILD}", f"/leaderboards/ratings?scope=server/{GUILD}"}
    paths |= {f"/api/v1/leaderboards/season?server={GUILD}"}
    paths |= {f"{path}?board=110000000000789a" for path in ("/api/v1/analysis", "/analysis")}
    paths |= {f"/servers/{GUILD}/mod?player={club.mod.player.pk}"}
    last_week = periods_at(timezone.now() - timedelta(days=7))["week"]
    paths |= world_leaderboards() | {
        f"{path}scope={scope}&period={period}"
        for path in ("/leaderboards?ladder=endless&", "/api/v1/leaderboards/endless?")
        for scope in past.scopes
        for period in ("all", "month", "week", last_week)
    }
    paths |= {f"/players/me?games={kind}" for kind in ("4x4&older=20", "4x4-undo")}
    paths |= {f"/api/v1/casual?key={past.casual.key}", f"/solo/review?game={past.casual.key}"}
    viewers = {"a stranger": Client(), "the busiest": club.mod.client, "another": club.bo.client}
    for path in sorted(paths - {WHOLE_HISTORY}):
        for who, client in viewers.items():
            if who == "another" and not path.startswith("/players/"):
                continue
            if is_chosen(name := f"{path} for {who}") and client.get(path).status_code in (
                200,
                302,
            ):
                yield name, partial(client.get, path)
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


def accepted(send: Callable[..., Any], *args: Any, **options: Any) -> None:
    """A refusal would be quick whatever the history."""
    reply = send(*args, **options)
    assert reply.status_code < 300, reply.content


def ordinary_games(club: Community, past: Past) -> dict[str, Work]:
    """What the busiest's games write. Each is undone."""
    mod, game, ended = club.mod, Casual(seed=2).play(30), Casual(seed=3).play()
    game.save(mod)
    revision, file = game.revision, file_of(ended)
    more = {"revision": revision, "kept": 30, "moves": game.play(10).moves[90:]}
    whole = {"revision": "", "kept": 0, "moves": ended.moves}
    mod.start_counted()
    path, move = mod.path, {"round": 1, "direction": short_lived_move(mod.move())}

    def end_counted() -> None:
        accepted(mod.send, f"{path}/resign")
        tasks.verify_duel(mod.duel["id"])
        assert Duel.objects.get(pk=mod.duel["id"]).published

    def review_casual() -> None:
        accepted(ended.save, mod, **whole)
        coaching.coach_next()
        assert Game.objects.casual_of(mod.player).get(key=ended.key).study.is_dealt

    share = f"/api/v1/duels/{past.result.duel_id}/share"
    return {
        "Saving 10 moves of a casual game": partial(accepted, game.save, mod, **more),
        "Saving a whole casual game": partial(accepted, ended.save, mod, **whole),
        "Saving and reviewing a casual game": review_casual,
        "Opening a replay": partial(accepted, upload, mod.client, file),
        "A move in a counted game": partial(accepted, mod.send, f"{path}/moves", **move),
        "Ending a counted game": end_counted,
        "Making a counted game private": partial(accepted, mod.send, share, visibility="private"),
        "Disqualifying a counted game": partial(places.judge, past.counted, struck_because="Why"),
    }


def chores(club: Community, past: Past) -> Iterator[tuple[str, Work]]:
    for name, work in ordinary_games(club, past).items():
        yield name, partial(undone, work)
    yield (
        "/2048-top board:endless",
        partial(undone, partial(club.type, "2048-top", board="endless")),
    )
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


def compare(
    targets: Targets, before: dict[str, float], after: dict[str, float], most: float
) -> None:
    ratios = {name: after[name] / before[name] for name in after}
    for name in sorted(ratios, key=ratios.__getitem__):
        holds = ratios[name] <= most or after[name] - before[name] < SAME_WITHIN_MS
        line = f"{before[name]:6.1f} ms, then {after[name]:6.1f} ms, {ratios[name]:4.1f} times"
        targets.check(f"{line}: {name}", holds)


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


def check_transactions(targets: Targets, past: Past, sweeps: dict[str, Work]) -> None:
    past.night(timezone.now(), players=MOST_PLAYERS, heats=MOST_HEATS)
    recounts = partial(ban_and_lift, past.busiest)
    if is_chosen(recounting := "recounting all of the busiest's contests"):
        seconds = median(timeit(recounts, number=1) for _ in range(RUNS)) / 2
        targets.most("Recounting a year of one player's contests, in seconds", seconds, 30)
    rest = {"counting a day": count_yesterday, recounting: recounts, "retention": apply_retention}
    for name, work in (sweeps | rest).items():
        if is_chosen(name) and (held := median(longest_transaction(work) for _ in range(RUNS))) > 5:
            targets.most(f"The longest transaction of {name}, in ms", held, LONGEST_HOLD_MS)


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
        found = [*chores(club, past), *pages(club, past)]
        works = {name: work for name, work in found if is_chosen(name)}
        tenth = time_all(works)
        past.live_through(range(DAYS // 10 + 1, DAYS + 1))
        compare(targets, tenth, year := time_all(works), MOST_TIMES)
        boards = {name: works[name] for name in works if name.split()[0] in world_leaderboards()}
        if boards:
            print(f"With {CROWD:,} more players:")
            past.crowd(CROWD)
            compare(targets, year, time_all(boards), MOST_TIMES_IN_A_CROWD)
        check_transactions(targets, past, {name: works[name] for name in SCHEDULE if name in works})
    targets.exit()


if __name__ == "__main__":
    main()
