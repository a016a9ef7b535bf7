"""No checkpoint may start while another connection can commit, or SQLite may corrupt the file."""

import secrets
import sqlite3
from contextlib import closing

import pytest
from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.utils.timezone import now

from arcade.base.sqlite import checkpoints

pytestmark = pytest.mark.once
MEGABYTE = 1024 * 1024


@pytest.fixture(autouse=True)
def look_at_every_commit(monkeypatch):
    monkeypatch.setattr(checkpoints, "LOOK_EVERY_SECONDS", 0)


@pytest.fixture
def writer(tmp_path):
    with closing(sqlite3.connect(tmp_path / "db", isolation_level=None)) as writer:
        checkpoints.take_over(writer).executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF; CREATE TABLE moves (move)"
        )
        yield writer


def test_a_checkpoint_waits_for_the_write_lock_and_sqlite_makes_none(writer, tmp_path, monkeypatch):
    monkeypatch.setattr(checkpoints, "WAIT_SECONDS", 0)
    database = tmp_path / "db"
    writer.execute("INSERT INTO moves VALUES (zeroblob(?))", [checkpoints.LOG_BYTES])
    writer.execute("BEGIN IMMEDIATE")
    checkpoints.make_if_due(database)
    assert database.stat().st_size < MEGABYTE

    writer.execute("COMMIT")
    checkpoints.make_if_due(database)
    assert database.stat().st_size > checkpoints.LOG_BYTES


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL makes its own.")
@pytest.mark.django_db(transaction=True)
def test_the_sites_own_commits_keep_the_log_short():
    log, sizes = connection.settings_dict["NAME"].with_suffix(".sqlite3-wal"), []
    with connection.cursor() as cursor:
        assert cursor.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
    for _ in range(50):
        with transaction.atomic():
            Session.objects.all().delete()
            Session.objects.create(session_data=secrets.token_hex(MEGABYTE // 2), expire_date=now())
        sizes.append(log.stat().st_size)
    assert checkpoints.LOG_BYTES < max(sizes) < checkpoints.LOG_BYTES + 3 * MEGABYTE
