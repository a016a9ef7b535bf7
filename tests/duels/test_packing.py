"""Whatever is read of a duel is the same once it is packed, and no fault loses any of it."""

import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.conf import settings
from django.core import serializers
from django.core.cache import cache
from django.db import connection, transaction

from arcade.base.errors import NotFound
from arcade.operations import erasure, retention
from duels import tasks
from duels.models import Duel, Event, PackedPart
from duels.review import coaching
from duels.review.models import Study
from duels.storage import journal
from duels.viewing.secrecy import Sight
from tests.duels.players import Browser, body_of, person, run_machine
from tests.duels.processes import children_of, is_running
from tests.duels.remote import Remote
from tests.site import wait_for

pytestmark = pytest.mark.django_db

PARTS = [
    *("", "/bundle", "/journal", "/replay", "/coach", "/verification"),
    *(f"/lab?round={round_}&seat={seat}" for round_ in (0, 3) for seat in (0, 1)),
    *(f"/moves?seat={seat}&after={after}" for seat in (0, 1) for after in (0, 2, 900)),
]
# Packs every duel, and dies as `kill -9` would have it, just after its nth statement.
DIES_PACKING = """
import itertools, os, sys, django
django.setup()
from django.db import connection, transaction
from duels import tasks
counts = itertools.count(1)
def execute_and_die(execute, sql, *rest):
    result = execute(sql, *rest)
    if not sql.startswith(("SELECT", "BEGIN")) and next(counts) == int(sys.argv[1]):
        os.kill(os.getpid(), 9)
    return result
with connection.execute_wrapper(execute_and_die):
    tasks.pack_verified()
"""


def resigned(opponent="engine", moves=5, **terms):
    """The machine is left ahead, so even a snapshot needs the journal."""
    player = Browser(person())
    player.start(opponent, **terms)
    for _ in range(moves):
        player.move()
        run_machine(player.duel["id"])
    player.post("resign")
    tasks.verify_duel(player.duel["id"])
    return player


def all_that_is_read(player):
    cache.clear()
    read = {}
    for part in PARTS:
        response = player.client.get(player.path + part)
        assert response.status_code == 200, part
        read[part] = body_of(response) if response.streaming else response.json()
    read[""].pop("now", None)
    with ZipFile(BytesIO(body_of(player.client.get(f"{player.path}/export")))) as archive:
        return read | {name: archive.read(name) for name in archive.namelist()}


def lines_of(duel):
    return [line for page in journal.pages(duel, duel.seq) for line in page]


def is_packed():
    return PackedPart.objects.exists() and not Event.objects.exists()


@pytest.mark.parametrize("opponent", ["engine", "jev"])
def test_all_that_is_read_stays_the_same(opponent, jev, admin_client):
    player = resigned(opponent)
    coaching.coach_waiting()
    in_admin = f"/admin/duels/duel/{player.duel['id']}"
    before = all_that_is_read(player)
    tasks.pack_verified()
    assert is_packed()
    assert all_that_is_read(player) == before
    assert body_of(admin_client.get(f"{in_admin}/bundle/")) == before["/bundle"]
    assert admin_client.get(f"{in_admin}/change/").status_code == 200
    assert player.post("rematch").json()["status"] == "active"


def test_a_finished_duel_keeps_its_times_and_its_last_move_can_be_repeated():
    host, friend = Browser(person("Ada")), Browser(person("Grace"))
    friend.join(host.start("friend", moves=256))
    friend.move(5)
    friend.post("resign")
    last_round = host.finish()["you"]["round"] - 1
    coaching.coach_waiting()
    before = all_that_is_read(host)
    tasks.pack_verified()
    assert is_packed()
    assert all_that_is_read(host) == before
    last = before["/moves?seat=0&after=0"][-1]["direction"]
    assert host.post("moves", round=last_round, direction=last).status_code == 200
    other = "up" if last == "down" else "down"
    assert host.post("moves", round=last_round, direction=other).status_code == 409


def test_a_daily_duel_is_packed_while_its_seed_is_sealed_and_stays_closed():
    player = Browser(person())
    player.send("/api/v1/duels", daily="today")
    player.move(2)
    player.post("resign")
    tasks.verify_duel(player.duel["id"])
    tasks.pack_verified()
    assert is_packed()
    assert Duel.objects.get().sealed_seed
    assert player.client.get(f"{player.path}/bundle").json()["error"] == "day_not_over"


def test_only_a_duel_that_verifies_to_its_head_loses_its_rows(caplog):
    Browser().start()
    forged = Browser()
    forged.start()
    forged.post("resign")
    Event.objects.filter(duel=forged.duel["id"], seq=2).update(line="{")
    tasks.verify_duel(forged.duel["id"])
    Event.objects.filter(duel=resigned().duel["id"], seq=3).delete()
    rows = Event.objects.count()
    tasks.pack_verified()
    assert (Event.objects.count(), PackedPart.objects.count()) == (rows, 0)
    assert "keeps its rows" in caplog.text


def test_a_reader_goes_on_when_the_rows_go(monkeypatch):
    monkeypatch.setattr(journal, "ROWS_A_PAGE", 4)
    monkeypatch.setattr(journal, "UNPACKED_A_PAGE", 7)
    player = resigned()
    duel = Duel.objects.get()
    lines, pages = lines_of(duel), journal.pages(duel, duel.seq)
    read = next(pages)
    tasks.pack_verified()
    assert read + [line for page in pages for line in page] == lines

    pages = journal.pages(duel, duel.seq)
    next(pages)
    erasure.erase(player.player, player.player.account_id, by="a test")
    assert not PackedPart.objects.exists()
    with pytest.raises(NotFound):
        next(pages)


def test_a_reader_whose_duel_had_not_ended_gets_the_prefix_that_it_knew():
    player = Browser()
    player.start()
    player.move(3)
    stale = Duel.objects.get()
    lines = lines_of(stale)
    player.post("resign")
    tasks.verify_duel(player.duel["id"])
    tasks.pack_verified()
    last_seq = Sight(stale, 0, 3).last_seq()
    assert list(journal.stored(stale, last_seq, {}).lines()) == lines_of(stale) == lines
    assert journal.head_at(stale, 2) == json.loads(lines[1])["hash"]


def test_packing_again_loses_nothing():
    resigned()
    lines = lines_of(Duel.objects.get())
    for _ in range(2):
        Duel.objects.update(packed=None)
        tasks.pack_verified()
    assert lines_of(Duel.objects.get(packed=True)) == lines


def test_a_dump_and_retentions_preview_know_a_packed_duel():
    player = resigned()
    coaching.coach_waiting()
    tasks.pack_verified()
    before = all_that_is_read(player)
    dump = serializers.serialize("json", [*PackedPart.objects.all(), *Study.objects.all()])
    PackedPart.objects.all().delete()
    Study.objects.all().delete()
    for row in serializers.deserialize("json", dump):
        row.save()
    assert all_that_is_read(player) == before

    [found] = (found for found in retention.preview({"practice_duels": 0}) if found.count)
    size = len(PackedPart.objects.journal_of(Duel.objects.get()).content)
    assert found.size == size + retention.ROW_BYTES


@pytest.fixture
def start_packer(transactional_db):
    env = os.environ | {"DJANGO_SETTINGS_MODULE": "arcade.settings"}
    if url := env.get("DATABASE_URL"):
        env["DATABASE_URL"] = f"{url.rpartition('/')[0]}/{connection.settings_dict['NAME']}"
    return lambda dies_at: subprocess.Popen(
        [sys.executable, "-c", DIES_PACKING, str(dies_at)], env=env, cwd=settings.ARCADE_DATA_DIR
    )


@pytest.mark.django_db(transaction=True)
def test_a_kill_after_any_write_loses_nothing(start_packer):
    resigned()
    duel = Duel.objects.get()
    lines, deaths = lines_of(duel), 0
    while start_packer(dies_at=deaths + 1).wait() == -signal.SIGKILL:
        deaths += 1
        assert (lines_of(duel), Duel.objects.get().packed) == (lines, None)
    assert deaths >= 3  # The mark, the parts and the rows.
    assert is_packed()
    assert lines_of(duel) == lines


@pytest.mark.django_db(transaction=True)
def test_packers_readers_and_a_deletion_race_without_harm(start_packer, monkeypatch):
    monkeypatch.setattr(journal, "ROWS_A_PAGE", 5)
    for _ in range(8):
        resigned(moves=1)
    doomed, *duels = Duel.objects.order_by("ended_at")
    journals = [lines_of(duel) for duel in duels]
    packers = [start_packer(dies_at=0) for _ in range(2)]

    def delete_once_packing_begins():
        wait_for(PackedPart.objects.exists)
        with transaction.atomic():
            Duel.objects.filter(pk=doomed.pk).lock()
            doomed.delete()
        connection.close()

    with ThreadPoolExecutor() as threads:
        deletion = threads.submit(delete_once_packing_begins)
        while any(packer.poll() is None for packer in packers):
            assert [lines_of(duel) for duel in duels] == journals
        deletion.result()
    assert is_packed()
    assert [lines_of(duel) for duel in duels] == journals
    assert set(PackedPart.objects.values_list("duel", flat=True)) == {duel.pk for duel in duels}


@pytest.mark.django_db(transaction=True)
def test_a_site_does_its_endings_in_humble_children_that_it_replaces_and_outlives(start_site):
    def end_a_duel():
        player.start()
        wait_for(Duel.objects.filter(pk=player.duel["id"], machine_due_at=None).exists)
        player.post("resign")
        ended = Duel.objects.filter(pk=player.duel["id"], packed=True, study__opinion__isnull=False)
        wait_for(ended.exists, 180)
        return children_of(site.processes[role].pid)

    site = start_site(ARCADE_ENGINE_THREADS=1)
    player, role = Remote(site), "worker" if site.is_full else "web"
    first = end_a_duel()
    own = os.getpriority(os.PRIO_PROCESS, site.processes[role].pid)
    niceness = sorted(os.getpriority(os.PRIO_PROCESS, pid) for pid in first)
    assert niceness == [max(own, least) for least in (5, 5, 5, 10)]
    for pid in first:
        os.kill(pid, signal.SIGKILL)
    second = end_a_duel()
    assert len(set(second) - set(first)) == len(second) == 4
    site.kill(role)
    wait_for(lambda: not any(map(is_running, second)))
