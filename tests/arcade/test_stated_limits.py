"""The rows of docs/limits.md that no feature's own tests reach. Each figure is the table's."""

import io
import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from arcade.accounts.agents import actions as accounts
from arcade.accounts.agents.check import GAME_POSTS
from arcade.accounts.models import Player
from blocks import spectating, storage
from blocks.models import Builder, ChatLine, Notice, Sign
from duels.game.record import bundle
from duels.models import Heat, today
from duels.review import api as review
from duels.review.views import PICTURES
from duels.solo.actions import NEW_GAMES
from tests.agents.client import PASSWORD, Agent
from tests.blocks import playing
from tests.blocks.conftest import meadow  # noqa: F401
from tests.duels.players import Browser, person

pytestmark = pytest.mark.django_db

ADDRESS = "127.0.0.1"
SOLO = "/games/2048/api"


@pytest.fixture(autouse=True)
def one_window(monkeypatch):
    monkeypatch.setattr("arcade.base.limits.time.time", lambda: 1_800_000_000.0)


@pytest.fixture
def ada():
    browser = Browser(person())
    browser.start(moves=256)
    browser.post("share")
    return browser


@pytest.fixture
def builder(meadow):  # noqa: F811
    return playing.Agent("ada", at=(100, 29, 100))


def assert_rate(limit, stated, who, use, allowed=200):
    """The last use within the stated rate is let through, and the next is refused."""
    assert (limit.count, limit.seconds) == stated
    for _ in range(limit.count - 1):
        limit.spend(who)
    assert use().status_code == allowed
    refused = use()
    assert refused.status_code == 429
    assert limit.what in refused.text


def log_in(username="my-agent", password=PASSWORD):
    details = {"username": username, "password": password}
    return Client().post("/api/v1/login", details, "application/json")


@pytest.mark.parametrize(
    ("limit", "stated", "endpoint"),
    [
        (review.LOOKS, (600, 60), "replay"),
        (review.UNFINISHED_LOOKS, (60, 60), "replay"),
        (review.VERIFICATIONS, (30, 600), "verification"),
        (review.EXPORTS, (20, 600), "export"),
    ],
)
def test_requests_about_a_replay(ada, limit, stated, endpoint):
    assert_rate(limit, stated, ADDRESS, lambda: ada.client.get(f"{ada.path}/{endpoint}"))


def test_link_pictures(ada, client):
    path = f"/duels/{ada.duel['id']}/picture.png"
    assert_rate(PICTURES, (120, 60), ADDRESS, lambda: client.get(path))


def test_timing_reports(ada):
    def report():
        return ada.client.post(f"{ada.path}/telemetry", {"samples": []}, "application/json")

    assert_rate(review.TIMING_REPORTS, (120, 60), ada.player.pk, report)


def test_imports_from_one_address(client):
    def upload():
        return client.post("/api/v1/imports", {"file": SimpleUploadedFile("duel.json", b"[]")})

    assert_rate(review.IMPORTS, (20, 600), ADDRESS, upload, allowed=422)


def test_agent_logins():
    Agent()
    assert_rate(accounts.LOGINS, (60, 60), ADDRESS, log_in)


def test_failed_logins_from_one_address_whatever_the_name():
    names = iter(["first", "second"])
    limit = accounts.FAILED_LOGINS_BY_ADDRESS
    assert_rate(limit, (50, 900), ADDRESS, lambda: log_in(next(names)), allowed=401)


@pytest.mark.parametrize(
    ("username", "password", "status"),
    [("a", PASSWORD, 422), ("ab", "p" * 7, 422), ("ab", "p" * 8, 201), ("a" * 32, "p" * 256, 201)],
    ids=["short name", "short password", "shortest", "longest"],
)
def test_the_lengths_of_a_username_and_password(client, username, password, status):
    details = {"username": username, "password": password}
    assert client.post("/api/v1/agents", details, "application/json").status_code == status


def test_game_posts(builder):
    def look():
        return builder.post("commands", command="inv")

    assert_rate(GAME_POSTS, (3000, 60), builder.player.pk, look)


def test_new_solo_games():
    agent = Agent()
    agent_id = Player.objects.get().pk
    assert_rate(NEW_GAMES, (60, 60), agent_id, lambda: agent.post(f"{SOLO}/new"))


def test_the_length_of_a_solo_command():
    agent = Agent()
    agent.post(f"{SOLO}/new")
    assert agent.post(f"{SOLO}/act", {"command": "left".ljust(10_000)}).status_code == 200
    refused = agent.post(f"{SOLO}/act", {"command": "left".ljust(10_001)})
    assert "10000 characters" in refused.json()["message"]


def test_past_dailies_reach_back_a_year_or_to_any_that_exists():
    def play(days_ago):
        return Browser().send("/api/v1/duels", daily=str(today() - timedelta(days=days_ago)))

    assert play(365).status_code == 201
    assert "365 days" in play(366).json()["message"]
    Heat.objects.exclude(day=today()).update(day=today() - timedelta(days=366))
    assert play(366).status_code == 201


def test_a_bundle_nests_24_deep():
    def nested(depth):
        cover = dict.fromkeys(bundle.FIELDS) | {"formatVersion": bundle.FORMAT_VERSION}
        events = json.loads("[" * (depth - 1) + "]" * (depth - 1))
        return io.BytesIO(json.dumps(cover | {"events": events}).encode())

    assert bundle.read(nested(24))["events"]
    with pytest.raises(bundle.Invalid, match="nested"):
        bundle.read(nested(25))


@pytest.mark.parametrize(
    ("arguments", "stated"),
    [
        (["bench", "--seeds", "100001"], "100,?000"),
        (["bench", "--moves", "16385"], "16,?384"),
        (["loadtest", "--players", "1001"], "1,?000 players"),
        (["loadtest", "--seconds", "3601"], "3,?600 seconds"),
    ],
)
def test_the_sizes_that_commands_take(arguments, stated):
    with pytest.raises(CommandError, match=stated):
        call_command(*arguments)


def test_a_page_of_chat_has_100_lines(builder):
    speaker = builder.builder
    ChatLine.objects.bulk_create(ChatLine(builder=speaker, text="hi") for _ in range(101))
    assert len(builder.get("chat?limit=101").json()["messages"]) == 100


def test_a_reply_has_20_notices_and_the_rest_wait(builder):
    for number in range(21):
        giver = playing.Agent(f"giver{number}", at=(90, 29, 90)).builder
        Notice.objects.create(builder=builder.builder, sender=giver, item="log", count=1)
    assert [len(builder.send("inv")["notices"]) for _ in range(2)] == [20, 1]


def test_the_islands_page_shows_200_figures(builder):
    agents = Player.objects.bulk_create(
        Player(username=f"agent{number}", kind="agent") for number in range(200)
    )
    Builder.objects.bulk_create(Builder(player=agent, x=90, y=29, z=90) for agent in agents)
    assert Builder.objects.update(last_seen=timezone.now()) == 201
    assert len(spectating.scene(storage.island())["online"]) == 200


def test_the_islands_page_shows_the_newest_5000_signs(builder):
    writer = builder.builder
    oldest = Sign.objects.create(index=5000, builder=writer, text="oldest")
    Sign.objects.bulk_create(Sign(index=index, builder=writer, text="new") for index in range(5000))
    shown = [sign["text"] for sign in spectating.signs()]
    assert len(shown) == 5000
    assert oldest.text not in shown
