"""Lives three days on release 0.2.0, then writes here its database and what it answered.

It runs on that release's code, libraries and test helpers, once for each database:

    git clone CLONE old && cd old && git checkout ebef160 && make setup .venv/installed-dev
    PYTHONPATH=.:CLONE/tests/upgrades .venv/bin/python CLONE/tests/upgrades/0.2.0/make.py

and the same again under `.ci/with-services env -u REDIS_URL`. The keys are these files' alone.
The clock moves only by hand, and the test's site takes it over where it stopped.
"""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

import django
from django.utils import timezone

import tests.settings

KEYS = {"ARCADE_SECRET_KEY": "s" * 40, "ARCADE_SEED_KEY": "k" * 40}

clock = [datetime(2025, 3, 31, 12, tzinfo=UTC)]
timezone.now = lambda: clock[0]  # Before the models take it as a default.
tests.settings.SECRET_KEY, tests.settings.ARCADE_SEED_KEY = KEYS.values()
tests.settings.ARCADE_RATE_LIMITS = False
tests.settings.ALLOWED_HOSTS.append("testserver")
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

# ruff: noqa: E402, I001
import recording
from django.conf import settings
from django.core.management import call_command

from arcade.accounts.models import HiddenPlayer
from arcade.base.background import SCHEDULE, app
from arcade.discord.models import Channel, Membership, Server
from blocks import storage
from blocks.world import terrain
from duels import tasks
from duels.game.study import mistakes
from duels.models import AWAITS_PACKING, Duel
from duels.review import coaching, deck
from leaderboards.heats import nights
from leaderboards.heats.tasks import advance_nights
from leaderboards.seasons.actions import count_ended_days
from tests.blocks.islands import plain
from tests.duels.players import Browser, agent, person, run_machine
from tests.leaderboards.rated import establish, rated_duel

queued, duels = [], {}


def note_task(name, args, queue="chores", **options):
    if (task := [name, list(args), queue]) not in queued:
        queued.append(task)


def pass_time(**time):
    clock[0] += timedelta(**time)
    tasks.sweep()
    advance_nights()
    count_ended_days()


def note(name, *players):
    duels[name] = {"id": browsers[players[0]].duel["id"], "players": players}


def climb_and_leave(who, moves):
    browsers[who].climb(moves)
    browsers[who].post("resign")
    browsers[who].finish()


def play_daily(*in_order):
    for place, who in enumerate(in_order):
        browsers[who].start(daily="today")
        climb_and_leave(who, 30 - 12 * place)
        note(f"{who}'s daily of {clock[0].date()}", who)


def play_rated():
    """Ada and Bo have the same ledger, but that she lost to the hidden and he to the banned."""
    for who in ("ada", "bo", "cy", "di"):
        establish(browsers[who].player, 1500)
    for winner, loser in [("cheat", "ada"), ("thug", "bo"), ("cy", "di"), ("agent", "rival")]:
        rated_duel(browsers[winner], browsers[loser])
        note(f"{loser}'s loss", loser, winner)
    HiddenPlayer.objects.create(player=browsers["cheat"].player, reason="Played by a script")
    browsers["thug"].player.is_active = False
    browsers["thug"].player.save(update_fields=["is_active"])


def play_for_the_deck():
    ada = browsers["ada"]
    ada.start(format="summit", level="easy")
    ada.finish()
    note("fall", "ada")
    ada.start(moves=256, level="easy")
    ada.finish()
    note("practice", "ada")
    coaching.coach_waiting()
    learnt, due = ada.player.cards.order_by("pk")[:2]
    assert deck.try_card(ada.player, learnt.pk, way_to_mend(learnt))
    return {"id": due.pk, "direction": way_to_mend(due)}


def way_to_mend(card):
    return next(way for way in card.mistake["directions"] if mistakes.mends(card.mistake, way))


def begin_night():
    """Of two heats. In the second Ada is done, Bo is at his board, and Cy has yet to come."""
    night = nights.make(browsers["ada"].player, heats=2, channel=channel)
    path = f"/api/v1/nights/{night.id}"
    for who in ("ada", "bo", "cy"):
        nights.join(night.id, browsers[who].player)
    nights.start_early(night.id, browsers["ada"].player)
    pass_time(seconds=10)
    for who, moves in {"ada": 40, "bo": 20, "cy": 1}.items():
        browsers[who].send(f"{path}/play")
        climb_and_leave(who, moves)
        note(f"{who}'s first heat", who)
    pass_time()
    pass_time(seconds=20)
    for who in ("ada", "bo"):
        browsers[who].send(f"{path}/play")
        note(f"{who}'s second heat", who)
    climb_and_leave("ada", 1)
    run_machine(browsers["bo"].climb(60)["id"])
    return path


def questions():
    for duel in duels.values():
        for who in ("nobody", *duel["players"]):
            for part in ("", "/bundle", "/journal", "/moves?seat=0"):
                yield who, f"/api/v1/duels/{duel['id']}{part}"
    for name in ("fall", "practice"):
        yield "ada", f"/api/v1/duels/{duels[name]['id']}/coach"
    yield from ((who, "/api/v1/me") for who in browsers)
    yield from ((who, night) for who in ("nobody", "ada", "bo"))
    yield "ada", "/deck"
    for board in ("ratings", "agents", "practice?moves=256&level=easy"):
        yield "nobody", f"/api/v1/leaderboards/{board}"
    for day in ("2025-03-31", "2025-04-01", "2025-04-02"):
        yield "nobody", f"/api/v1/leaderboards/daily?day={day}"
        for who in ("ada", "guest"):
            yield who, f"/api/v1/leaderboards/season?server=1&day={day}"


app.send_task = note_task
terrain.generate = lambda *arguments: plain()  # A real island would be most of the file.
settings.ARCADE_AGENT_CHECK = False
call_command("migrate", verbosity=0)
storage.make_island()

names = ("Ada", "Bo", "Cy", "Di", "Cheat", "Thug")
browsers = {name.lower(): Browser(person(name)) for name in names}
browsers |= {"guest": Browser(), "nobody": Browser(), "agent": agent(), "rival": agent("rival")}
channel = Channel.objects.create(id="2", server=Server.objects.create(id="1"), approved=True)
for member in ("ada", "bo", "cy"):
    Membership.objects.create(player=browsers[member].player, channel=channel)

play_daily("bo", "ada")
pass_time(days=1)  # March has its champion.
play_daily("ada", "di", "cy")
play_rated()
card = play_for_the_deck()
browsers["guest"].start(moves=256)
climb_and_leave("guest", 5)
note("guest's", "guest")
pass_time(days=1)
play_daily("cy")
tasks.pack_verified()
assert not Duel.objects.filter(AWAITS_PACKING).exists()
queued.clear()

browsers["cy"].start("anyone")
climb_and_leave("cy", 1)
note("open run", "cy")
night = begin_night()
app.loader.import_default_modules()
queued += [[name, [], "chores"] for name in SCHEDULE]

recording.write(
    Path(__file__).parent,
    browsers,
    questions(),
    settings=KEYS | {"ARCADE_AGENT_CHECK": "off"},
    now=clock[0].timestamp(),
    duels=duels,
    night=night,
    card=card,
    queued=queued,
)
