import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from io import StringIO
from threading import Event

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client

from arcade.accounts.models import Player
from arcade.operations import erasure
from duels import tasks
from duels.game.record import verifier
from duels.models import Duel
from leaderboards.models import Result
from leaderboards.scores import standings
from tests.agents.client import Agent
from tests.discord.flows import launch_link
from tests.duels.players import Browser, body_of, person, run_machine
from tests.leaderboards.results import add_result
from tests.site import wait_for
from tests.standins.discord import ADA

pytestmark = pytest.mark.django_db


@pytest.fixture
def ada(short_lived_jev, discord):
    """With a launch, a ranked result, a private duel and an unfinished one."""
    browser = Browser(person("Ada Lovelace", ADA["id"]))
    browser.client.get(launch_link(discord, user=ADA | {"global_name": "Ada Lovelace"}))
    browser.start("jev", level="easy", moves=256)
    browser.finish()
    browser.start()
    browser.post("resign")
    browser.start()
    return browser


def whole_database():
    call_command("dumpdata", stdout=(dump := StringIO()))
    return dump.getvalue()


def test_erasing_leaves_no_trace_and_a_friend_keeps_their_duel(ada, admin_client):
    bo = Browser(person("Bo"))
    bo.join(ada.start("friend"))
    ada.look()
    ada.move(5)
    change = f"/admin/leaderboards/result/{Result.objects.get().pk}/change/"
    admin_client.post(change, {"hidden_because": ""})

    assert ada.client.post("/players/me/delete", {"typed_id": "Ada Lovelace"}).status_code == 400
    assert "Lovelace" in whole_database()
    ada.client.post("/players/me/delete", {"typed_id": f" {ADA['id']} "})
    assert "Lovelace" not in whole_database()
    assert ADA["id"] not in whole_database()
    assert ada.client.get(ada.path).status_code == 404

    assert str(Duel.objects.get().pk) == bo.duel["id"]
    assert (bo.look()["opponent"]["name"], bo.duel["outcome"]) == ("a deleted player", "win")
    assert bo.finish()["verified"]
    for page in (f"/duels/{bo.duel['id']}/replay", bo.player.get_absolute_url()):
        assert "a deleted player" in bo.client.get(page).text


def test_the_board_closes_up(jev):
    first, _ = (add_result(person(name), score) for name, score in [("A", 8), ("B", 4)])
    erase = ["--delete-user", first.player.discord_id, "--confirm", first.player.discord_id]
    call_command("maintenance", *erase, "--apply", stdout=StringIO())
    board = Client().get("/api/v1/leaderboards/world").json()
    assert (board["players"], board["rows"][0]["rank"], board["rows"][0]["name"]) == (1, 1, "B")


def test_the_shell_needs_the_id_again_and_apply():
    agent = Agent("Builder-1")
    agent.post("/games/blocks-world/api/commands", {"commands": ["say hello"]})
    call_command(
        "maintenance", "--delete-user", "builder-1", "--confirm", "builder-1", stdout=StringIO()
    )
    for confirmation in ([], ["--confirm", "someone"]):
        with pytest.raises(CommandError, match="nothing was erased"):
            call_command("maintenance", "--delete-user", "builder-1", *confirmation, "--apply")
    assert Player.objects.exists()
    erase = ["--delete-user", "builder-1", "--confirm", "BUILDER-1", "--apply"]
    call_command("maintenance", *erase, stdout=StringIO())
    assert "uilder-1" not in whole_database()
    with pytest.raises(CommandError, match="No account"):
        call_command("maintenance", *erase)


def test_people_download_their_data_and_no_more_of_a_duel_than_they_may_see(ada):
    ada.start(daily="today")
    archive = zipfile.ZipFile(io.BytesIO(body_of(ada.client.get("/players/me/data"))))
    files = {name: json.loads(archive.read(name)) for name in archive.namelist()}
    assert (files["account.json"]["discord_id"], len(files["account.json"]["launches"])) == (
        ADA["id"],
        1,
    )
    assert len(files["results.json"]) == 1
    replays = [verifier.verify(file) for name, file in files.items() if name.startswith("bundles/")]
    assert sorted(replay.seed is None for replay in replays) == [False, False, True]
    assert sum(name.startswith("duels/") for name in files) == 4
    assert Client().get("/players/me/data").status_code == 403


def test_erasure_buys_no_second_first_attempt_at_the_daily_duel():
    first = Browser(person("Ada", ADA["id"]))
    assert first.start(daily="today")["counts_on"] == "daily"
    first.client.post("/players/me/delete", {"typed_id": ADA["id"]})
    assert ADA["id"] not in whole_database()
    assert Browser(person("Ada", ADA["id"])).start(daily="today")["counts_on"] is None


def test_erasure_renews_no_share_of_jev(jev, settings):
    settings.JEV_DAILY_REQUESTS = 50
    first = Browser(person("Ada", ADA["id"]))
    run_machine(first.start("jev")["id"])
    first.client.post("/players/me/delete", {"typed_id": ADA["id"]})
    again = Browser(person("Ada", ADA["id"])).send("/api/v1/duels", opponent="jev")
    assert "today's share" in again.json()["message"]
    assert Browser(person("Bo")).start("jev")["ranked"]


@pytest.mark.django_db(transaction=True)
def test_erasure_and_publication_at_once_do_not_deadlock(short_lived_jev, monkeypatch):
    ada = Browser(person())
    for is_verified in (True, False):  # Both on one board, whose lock erasure needs too.
        ada.start("jev", level="easy", moves=256)
        ada.finish(verify=is_verified)
    publish, with_the_duels_lock = standings.publish, Event()

    def publish_once_erasure_waits(*args):
        with_the_duels_lock.set()
        if connection.vendor == "postgresql":
            waiting = "SELECT 1 FROM pg_locks WHERE NOT granted"
            wait_for(lambda: connection.cursor().execute(waiting).fetchone())
        publish(*args)

    def verify():
        tasks.verify_duel(ada.duel["id"])
        connection.close()

    monkeypatch.setattr(standings, "publish", publish_once_erasure_waits)
    with ThreadPoolExecutor() as pool:
        verifying = pool.submit(verify)
        assert with_the_duels_lock.wait(30)
        erasure.erase(ada.player, ada.player.discord_id, by="a test")
        verifying.result()
    assert not Result.objects.exists()
