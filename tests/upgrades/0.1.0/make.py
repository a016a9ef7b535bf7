"""Lives a day on release 0.1.0, then writes here its database and what it answered.

It runs on that release's code and test helpers, once for each database:

    mkdir /tmp/old && git archive ecf3a2b | tar -x -C /tmp/old && cd /tmp/old
    PYTHONPATH=.:CLONE/tests/upgrades CLONE/.venv/bin/python CLONE/tests/upgrades/0.1.0/make.py

and the same again under `.ci/with-services env -u REDIS_URL`. The keys are these files' alone.
"""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

import django
from django.utils import timezone

import tests.settings

DAY = datetime(2025, 3, 3, 12, tzinfo=UTC)
FAR_OFF = datetime(2999, 1, 1, tzinfo=UTC)
KEYS = {"ARCADE_SECRET_KEY": "s" * 40, "ARCADE_SEED_KEY": "k" * 40}

behind = [datetime.now(UTC) - DAY]
timezone.now = lambda: datetime.now(UTC) - behind[0]  # Before the models take it as a default.
tests.settings.SECRET_KEY, tests.settings.ARCADE_SEED_KEY = KEYS.values()
tests.settings.ARCADE_RATE_LIMITS = False
tests.settings.ALLOWED_HOSTS.append("testserver")
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

# ruff: noqa: E402, I001
import recording
from django.conf import settings
from django.contrib.auth.models import Group, Permission
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.test import Client

from arcade.accounts.models import Player
from arcade.celery import SCHEDULE, app
from arcade.discord.models import Channel, Membership, Server
from arcade.operations import retention
from arcade.operations.models import RetentionRun
from blocks import storage
from blocks.world import terrain
from duels.models import Duel
from duels.review import coaching
from leaderboards.models import HiddenPlayer
from tests.blocks.conftest import plain
from tests.blocks.playing import Agent
from tests.duels.players import Browser, person, run_machine
from tests.standins.jev import JevStandIn

queued, duels, browsers = [], {}, {}


def note_task(name, args, queue="chores", **options):
    if (task := [name, list(args), queue]) not in queued:
        queued.append(task)


def start(name, who, opponent="engine", *, friend=None, moves=6, **terms):
    browser = browsers[who]
    terms = terms or {"level": "easy"}
    browser.send(
        "/api/v1/duels", opponent=opponent, moves=2048 if "daily" in terms else 256, **terms
    )
    duels[name] = {"id": browser.duel["id"], "players": [who], "invite": browser.duel["invite"]}
    if friend:
        browsers[friend].join(browser.duel)
        browsers[friend].move(moves)
        duels[name]["players"].append(friend)
    browser.look()
    browser.move(moves)
    run_machine(browser.duel["id"])
    return browser


def play_duels(jev):
    start("ranked", "ada", "jev").finish()
    start("practice", "ada").finish()
    start("daily", "ada", daily="today").finish()
    start("hidden player's", "cheat").finish()
    start("opted out", "shy").finish()
    browsers["shy"].client.post("/players/me/practice")
    start("friendly", "ada", "friend", friend="guest").finish(verify=False)
    browsers["guest"].finish()
    start("shared", "guest").post("share")
    browsers["guest"].post("resign")
    browsers["guest"].finish()
    start("cancelled", "bo", "friend").post("resign")
    browsers["bo"].finish()
    coaching.coach_waiting()

    start("unfinished ranked", "ada", "jev")
    start("unfinished practice", "ada")
    start("unfinished guest's", "guest")
    start("unfinished agent's", "agent")
    start("unfinished past daily", "guest", daily="2025-03-01")
    start("unfinished friendly", "bo", "friend", friend="guest")
    start("half resigned", "shy", "friend", friend="guest").post("resign")
    start("waiting", "bo", "friend")
    start("switched", "bo", "jev").post("switch-to-practice")
    run_machine(duels["switched"]["id"])
    jev.mode = 401
    assert start("paused", "bo", "jev").look()["opponent"]["paused"]

    # The next release's sweeps and workers find these with something left to do.
    start("overdue daily", "bo", daily="today")
    start("unverified", "shy").post("resign")
    start("machine due", "shy").move(2048)


def play_as(agent):
    agent.do("say Hello from 0.1.0", "sign 100 29 102 Old town", "place 100 29 103 planks")
    agent.post("status", rating=8, review="A fine meadow.")
    client, api = browsers["agent"].client, "/games/2048/api"
    for moves in (2048, 3):
        state = client.post(f"{api}/new", {}, "application/json").json()
        while not state["over"] and state["moves"] < moves:
            move = {"command": state["legal_moves"][0]}
            state = client.post(f"{api}/act", move, "application/json").json()
        if state["over"]:
            review = {"rating": 7, "review": "A tidy corner."}
            assert client.post(f"{api}/finish", review, "application/json").status_code == 200


def questions(agent):
    for name, duel in duels.items():
        if name not in ("overdue daily", "unverified", "machine due"):
            path = f"/api/v1/duels/{duel['id']}"
            for who in ("nobody", *duel["players"]):
                for part in ("", "/bundle", "/journal", "/moves?seat=1"):
                    yield who, path + part
    yield "ada", f"/api/v1/duels/{duels['ranked']['id']}/coach"
    for who in ("nobody", "ada", "bo"):
        for scope in ("world", "server/1", "channel/2"):
            yield who, f"/api/v1/leaderboards/{scope}?moves=256"
    yield "nobody", "/leaderboards?ladder=practice&moves=256&level=easy"
    yield "nobody", f"/daily/{DAY.date()}"
    yield from (("agent", path) for path in ("/api/v1/me", "/games/2048/api/games/1"))
    for path in ("signs", f"builders/{agent.builder.pk}/build", "blocks/100/29/103"):
        yield "nobody", f"/games/blocks-world/live/{path}"


app.send_task = note_task
terrain.generate = lambda *arguments: plain()  # A real island would be most of the file.
settings.ARCADE_AGENT_CHECK = False
call_command("migrate", verbosity=0)
storage.make_island()

browsers |= {name.lower(): Browser(person(name)) for name in ("Ada", "Bo", "Shy", "Cheat")}
browsers |= {"guest": Browser(), "nobody": Browser(), "agent": Browser()}
agent = Agent("old-agent", at=(100, 29, 100), planks=9)
browsers["agent"].client = Client(headers=agent.headers)
moderator = Player.objects.create(username="moderator", name="Moderator", is_staff=True)
moderator.groups.add(group := Group.objects.create(name="Moderators"))
group.permissions.set(Permission.objects.filter(codename__endswith="_hiddenplayer"))
browsers["moderator"] = Browser(moderator)
channel = Channel.objects.create(id="2", server=Server.objects.create(id="1"), approved=True)
Membership.objects.create(player=browsers["ada"].player, channel=channel)

with JevStandIn() as jev:
    settings.TYPESAFE_API_KEY, settings.TYPESAFE_BASE_URL = jev.key, jev.url
    settings.JEV_REQUESTS_PER_MINUTE = 600_000
    play_duels(jev)
play_as(agent)
HiddenPlayer.objects.create(player=browsers["cheat"].player, reason="Played by a script")
retention.continue_in_background(RetentionRun.objects.create(started_by="a host", days={}).pk)
app.loader.import_default_modules()
queued += [[name, [], "chores"] for name in SCHEDULE]

# So that the data is the same to a test on any later date.
Session.objects.update(expire_date=FAR_OFF)
Membership.objects.update(launched_at=FAR_OFF)
for deadline in ("deadline0", "deadline1"):
    running = Duel.objects.exclude(**{deadline: None}).exclude(pk=duels["overdue daily"]["id"])
    running.update(**{deadline: FAR_OFF})
behind[0] -= timedelta(days=1)

recording.write(
    Path(__file__).parent,
    browsers,
    questions(agent),
    settings=KEYS | {"JEV_MODEL": settings.JEV_MODEL},
    duels=duels,
    queued=queued,
)
