"""Nightly backups, and putting one back."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from arcade.operations import backups, restoring, start_up
from arcade.operations.models import Release
from duels.heats.keys import check_seed_key
from duels.models import Uptime
from tests.duels.remote import Remote
from tests.site import Site


def test_a_restore_is_one_command_and_loses_nothing(tmp_path, new_database, migrated):
    """Onto the same site after more play, and onto a new machine that will not begin empty."""
    (here := tmp_path / "here").mkdir()
    (there := tmp_path / "there").mkdir()
    with Site(migrated(here), **new_database()) as site:
        player = Remote(site)
        before = player.start()
        nightly = "from arcade.operations import backups; backups.back_up_if_due()"
        site.run("shell", "-c", nightly, check=True)
        after = player.start()
        assert "stop the site" in site.run("restore").stderr.lower()
    [backup] = (here / "backups").iterdir()

    elsewhere = Site(there, **new_database(), ARCADE_SET_UP="on")
    [line] = elsewhere.run("serve", "--port", elsewhere.port).stderr.splitlines()
    assert "`tile-arcade restore FOLDER`" in line
    (there / "seed.key").write_text("")  # Which stops any other command.

    for target, arguments in ((site, []), (elsewhere, [backup])):
        done = target.run("restore", *arguments)
        assert done.returncode == 0, done.stderr
        with target:
            back = Remote(target, {"sessionid": player.http.cookies["sessionid"]})
            assert back.http.get(f"/api/v1/duels/{after['id']}").status_code == 404
            back.duel = before
            assert back.post("moves", round=0, directions=["up", "left"])["you"]["round"]

    [undoing] = (here / "backups").glob("before-restore-*")
    site.run("restore", undoing.name, check=True)
    with site:
        assert player.http.get(f"/api/v1/duels/{after['id']}").status_code == 200
        if connection.vendor == "sqlite":  # It would save moves to a file that is not there.
            (here / "arcade.sqlite3").unlink()
            site.may_raise = True
            assert site.processes["web"].wait(20) == 1


def overwrite_the_middle(file):
    whole = file.read_bytes()
    file.write_bytes(whole[: len(whole) // 2].ljust(len(whole), b"x"))


@pytest.mark.django_db(transaction=True)
def test_all_of_a_backup_is_checked_before_anything_is_replaced(settings, tmp_path):
    check_seed_key()  # Which seals today's seed.
    backups.make(sound := tmp_path / "sound")
    settings.ARCADE_DATA_DIR, dump = tmp_path / "data", backups.FILES[connection.vendor]
    damages = [  # With whether it keeps its checksums, which no backup of 0.3.0 has.
        ("seed.key", lambda file: file.write_text(""), False, "seed.key is empty"),
        ("secret.key", lambda file: file.write_text("abc"), False, "secret.key is cut short"),
        ("secret.key", lambda file: file.write_text("k" * 40, "utf-16"), False, "not UTF-8"),
        ("secret.key", lambda file: file.write_text("k" * 40), True, "SHA256SUMS"),
        ("seed.key", lambda file: file.write_text("k" * 40), False, "does not belong with"),
        ("seed.key", lambda file: file.unlink(), True, "lacks seed.key"),
        (dump, overwrite_the_middle, True, "SHA256SUMS"),
        (dump, overwrite_the_middle, False, "could not be|is damaged"),
        (dump, lambda file: file.write_bytes(b""), False, "could not be|empty database"),
    ]
    for number, (name, damage, has_checksums, cause) in enumerate(damages):
        damage((copy := shutil.copytree(sound, tmp_path / str(number))) / name)
        if not has_checksums:
            (copy / backups.CHECKSUMS).unlink()
        with pytest.raises(backups.Failed, match=f"({cause}).*Nothing was changed"):
            restoring.restore(copy)
        assert not list(settings.ARCADE_DATA_DIR.iterdir())
    assert Release.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_a_newer_releases_database_is_refused_by_name(tmp_path):
    def assert_refused(cause):
        backups.make_anew(tmp_path / "newer")
        with pytest.raises(backups.Failed, match=cause):
            restoring.restore(tmp_path / "newer")
        with pytest.raises(ImproperlyConfigured, match=cause):
            start_up.check_services()

    start_up.check_services()
    recorder = MigrationRecorder(connection)
    recorder.record_applied("duels", "0999_later")
    try:
        assert_refused("a later Tile Arcade .* duels.0999_later")
    finally:
        recorder.record_unapplied("duels", "0999_later")
    Release.objects.update(name="10.0.0")
    assert_refused("needs Tile Arcade 10.0.0 or newer")


def test_another_programs_database_is_refused_and_left_alone(tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "arcade.sqlite3")) as other:
        other.executescript(
            "PRAGMA journal_mode=WAL; CREATE TABLE django_migrations (id, app, name, applied);"
            "INSERT INTO django_migrations VALUES (1, 'shop', '0001_initial', '2026-01-01')"
        )
    before = file.read_bytes()
    [line] = Site(tmp_path, DATABASE_URL="", REDIS_URL="").run("migrate").stderr.splitlines()
    assert ("another program" in line, file.read_bytes()) == (True, before)


@pytest.mark.django_db(transaction=True)
def test_one_is_made_each_night_and_the_last_few_are_kept(
    settings, tmp_path, pass_days, admin_client
):
    settings.ARCADE_DATA_DIR, settings.ARCADE_BACKUPS = tmp_path, 2
    (tmp_path / "backups/my-own").mkdir(parents=True)
    assert "no backup yet" in admin_client.get("/admin/").text
    for _ in range(3):
        for _ in range(2):
            backups.back_up_if_due()
        pass_days(1)
    assert (len(backups.nightly()), len(list((tmp_path / "backups").iterdir()))) == (2, 3)
    assert "The latest backup is " in admin_client.get("/admin/").text

    now = timezone.now()
    Uptime.objects.create(began_at=now - backups.OVERDUE_AFTER, seen_at=now)
    assert "overdue" in admin_client.get("/admin/").text
