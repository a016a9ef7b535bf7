"""Lives nine days on release 0.3.0, then writes here its database, its answers and its posts.

It runs on that release's code, libraries and test helpers, once for each database:

    git clone CLONE old && cd old && git checkout 7dc2dac && make setup .venv/installed-dev
    PYTHONPATH=.:CLONE/tests/upgrades .venv/bin/python CLONE/tests/upgrades/0.3.0/make.py

and the same again under `.ci/with-services env -u REDIS_URL`. The keys are these files' alone.

In server 1 each contest has players of its own, who share an initial, so a season's line shows
what one contest gave. Server 2 has regulars, whose results add up.
"""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

import django
from django.utils import timezone

import tests.settings

KEYS = {"ARCADE_SECRET_KEY": "s" * 40, "ARCADE_SEED_KEY": "k" * 40}

clock = [datetime(2025, 3, 25, 12, tzinfo=UTC)]
timezone.now = lambda: clock[0]  # Before the models take it as a default.
tests.settings.SECRET_KEY, tests.settings.ARCADE_SEED_KEY = KEYS.values()
tests.settings.ARCADE_RATE_LIMITS = False
tests.settings.ALLOWED_HOSTS.append("testserver")
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

# ruff: noqa: E402
import recording
from django.conf import settings
from django.core.management import call_command

from arcade.accounts import sanctions
from arcade.base.background import SCHEDULE, app
from arcade.discord import posting
from arcade.discord.models import Channel, Membership, Post, Server
from arcade.flows import hosting, places
from arcade.operations import erasure
from blocks import storage
from blocks.world import terrain
from duels import tasks
from duels.actions import challenges
from duels.heats import planning
from duels.heats.models import Finish, Night
from duels.heats.tasks import advance_nights
from duels.models import Duel
from leaderboards.seasons.actions import count_ended_days
from tests.blocks.islands import plain
from tests.duels.players import Browser, on_known_tiles, person
from tests.leaderboards.rated import rated_duel
from tests.standins.discord import DiscordStandIn

browsers, discord_ids = {"nobody": Browser()}, {}
days, nights, duels = {}, {}, {}


def pass_time(**time):
    clock[0] += timedelta(**time)
    tasks.sweep()
    for duel in Duel.objects.filter(verified=None).exclude(ended_at=None):
        tasks.verify_duel(str(duel.id))
    advance_nights()
    count_ended_days()
    while Post.objects.filter(due_at__lte=clock[0]).exists():
        posting.send_due()


def sign_up(names, *channels):
    for name in names.split():
        discord_ids[name] = str(1000 + len(discord_ids))
        browsers[name] = Browser(person(name, discord_ids[name]))
        for channel in channels:
            enlist(name, channel)


def enlist(name, channel):
    Membership.objects.create(player=player(name), channel=channel, launched_at=None)


def player(name):
    return browsers[name].player


def moderator():
    """As after /2048-mod in both servers."""
    player("Mo").memberships.update(moderates_until=clock[0] + timedelta(minutes=15))
    return player("Mo")


def erase(name):
    erased = browsers.pop(name).player
    erasure.erase(erased, erased.account_id, by="themselves")


def latest_result(name):
    return Finish.objects.filter(player=player(name)).latest("pk")


def outscore(best_first):
    """Too few moves to be held: each plays until they have passed the one below."""
    beaten = -1
    for browser in map(browsers.get, reversed(best_first.split())):
        while browser.climb(1)["you"]["score"] <= beaten:
            pass
        beaten = browser.duel["you"]["score"]
        browser.post("resign")
    pass_time()


def play_daily(title, best_first):
    days[title] = str(clock[0].date())
    for name in best_first.split():
        browsers[name].start(daily="today")
    outscore(best_first)


def rush_daily(name, level):
    browsers[name].start(daily="today")
    browsers[name].climb(40, level)
    browsers[name].post("resign")
    assert "It is held" in browsers[name].finish()["verdict"]["text"]


def plan_night(title, channel, names, **plan):
    night = planning.make(moderator(), planning.Plan(title=title, **{"heats": 1} | plan), channel)
    nights[title] = f"/api/v1/nights/{night.id}"
    for name in names.split():
        hosting.join(night.id, player(name))
    return night


def enter_heat(night, names):
    pass_time(seconds=20)
    for name in names.split():
        assert browsers[name].send(f"/api/v1/nights/{night.id}/play").status_code == 200


def begin_night(title, channel, names, **plan):
    night = plan_night(title, channel, names, **plan)
    hosting.start(night.id, player("Mo"))
    enter_heat(night, names)
    return night


def play_night(title, channel, first, *later, **plan):
    night = begin_night(title, channel, first, heats=1 + len(later), **plan)
    outscore(first)
    for best_first in later:
        enter_heat(night, best_first)
        outscore(best_first)
    assert Night.objects.get(pk=night.pk).ended_at
    return night


def live_in_server_1():
    sign_up("Abe Ada Al Bea Bo Cal Cleo Cy Dan Di Dov Eve Ed Eli", one)
    sign_up("Fay Fin Flo Gil Gia Gus Hana Hugo", one)
    sign_up("Hal")

    play_daily("a: winner erased", "Abe Ada Al")
    play_night("b: winner of two erased", one, "Bea Bo")
    pass_time(days=1)
    erase("Abe")
    erase("Bea")

    play_daily("d: winner banned", "Dan Di Dov")
    play_night("c: middle of three erased", one, "Cal Cleo Cy")
    pass_time(days=1)
    sanctions.ban(player("Dan"))
    erase("Cleo")

    play_daily("e: hidden over midnight", "Eve Ed Eli")
    sanctions.hide(player("Eve"), "Played by a script")
    begin_night("f: excluded in mid-heat", one, "Fay Fin Flo")
    browsers["Fay"].climb(16)
    browsers["Fay"].post("resign")
    pass_time()
    places.exclude(one.server, moderator(), player("Fay"))
    outscore("Fin Flo")
    places.lift(player("Fay").exclusions.get(), moderator())
    pass_time(days=1)

    play_daily("h: member after midnight", "Hal Hana Hugo")
    play_night("g: troll excluded", one, "Gil Gia Gus", "Gil Gia Gus", "Gia Gus Gil")
    places.exclude(one.server, moderator(), player("Gus"))
    pass_time(days=1)
    enlist("Hal", one)


def live_in_server_2():
    """Sam is in both servers, and struck in this one alone."""
    sign_up("Pam Quin Rex Tia Uma Vic Wes Zed", two)
    sign_up("Sam", one, two)

    play_daily("struck by a moderator, and by staff", "Sam Rex Pam Quin")
    play_night("first of the day", two, "Pam Quin Rex")
    pass_time(hours=1)
    play_night("second of the day", two, "Quin Rex Pam")
    pass_time(days=1)
    places.rule(two.server, moderator(), latest_result("Sam"), False)
    places.strike(player("Rex").finishes.get(member=None), "Played by a script")

    play_daily("one held, one allowed", "Pam Quin")
    rush_daily("Tia", "master")
    rush_daily("Uma", "harder")
    places.rule(two.server, moderator(), latest_result("Tia"), True)
    night = begin_night("one removed", two, "Vic Wes Rex")
    hosting.set_removed(night.id, moderator(), night.members.get(player=player("Vic")).pk, True)
    outscore("Wes Rex")
    pass_time(days=1)

    play_night("one struck", two, "Rex Wes Tia")
    places.rule(two.server, moderator(), latest_result("Rex"), False)
    play_night("final", two, "Pam Quin", finalists=4)
    pass_time(days=1)

    play_daily("April's first", "Pam Sam Quin")
    sanctions.ban(player("Zed"))
    erase("Zed")
    pass_time(days=1)
    play_daily("today", "Quin Pam")
    friday = datetime(2025, 4, 4, 18, tzinfo=UTC)
    plan_night("weekly", two, "Pam Quin", starts_at=friday, is_weekly=True)


def note(title, *names):
    duels[title] = {"id": browsers[names[0]].duel["id"], "players": names}


def play_duels():
    sign_up("Ivy Jon")
    ivy, jon = browsers["Ivy"], browsers["Jon"]
    rated_duel(ivy, jon)
    note("recorded run", "Ivy")
    note("race of the recording", "Jon")
    assert ivy.client.post("/api/v1/learn/lessons/corner").status_code == 200

    ivy.join(jon.start("friend"))
    jon.post("resign")
    ivy.finish()
    note("challenge", "Ivy", "Jon")
    challenges.block(ivy.player, jon.player)
    assert jon.send(f"/api/v1/players/{player('Pam').pk}/challenge").status_code < 300
    note("open challenge", "Jon")
    note("night's heat", "Wes")
    note("today's daily", "Quin")


def questions():
    for duel in duels.values():
        for who in duel["players"]:
            for part in ("", "/bundle", "/journal"):
                yield who, f"/api/v1/duels/{duel['id']}{part}"
    for who in ("Ivy", "Jon", "Eve", "Dan"):
        yield who, "/api/v1/me"
    yield "Ivy", "/learn"
    for night in nights.values():
        yield "nobody", night
    yield "Vic", nights["one removed"]
    yield "Gus", nights["g: troll excluded"]
    for day in days.values():
        yield "nobody", f"/api/v1/leaderboards/daily?day={day}"
        for server in "12":
            yield "Mo", f"/daily/{day}?server={server}"
    for server in "12":
        for day in ("2025-03-01", "2025-04-01"):
            yield "Mo", f"/api/v1/leaderboards/season?server={server}&day={day}"


def open_server(key):
    server = Server.objects.create(id=key)
    server.posts_to = Channel.objects.create(id=f"{key}0", server=server, approved=True)
    server.save()
    return server.posts_to


app.send_task = lambda *arguments, **options: None
terrain.generate = lambda *arguments: plain()  # A real island would be most of the file.
call_command("migrate", verbosity=0)
storage.make_island()

with DiscordStandIn() as discord, on_known_tiles():
    for name, value in discord.env.items():
        setattr(settings, name, value)
    one, two = open_server("1"), open_server("2")
    sign_up("Mo", one, two)
    live_in_server_1()
    live_in_server_2()
    play_duels()
    pass_time()
    tasks.pack_verified()
    moderator()
    assert Finish.objects.exclude(held_for="").count() == 2
    app.loader.import_default_modules()

    recording.write(
        Path(__file__).parent,
        browsers,
        questions(),
        settings=KEYS,
        now=clock[0].timestamp(),
        days=days,
        nights=nights,
        duels=duels,
        discord_ids=discord_ids,
        posts=discord.messages,
        queued=[[name, [], "chores"] for name in SCHEDULE],
    )
