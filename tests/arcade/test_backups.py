"""Nightly backups, and putting one back."""

import pytest
from django.utils import timezone

from arcade.operations import backups
from duels.models import Uptime
from tests.duels.remote import Remote
from tests.site import Site


def test_a_restore_is_one_command_and_loses_nothing(tmp_path, new_database):
    """Onto the same site after more play, and onto a new machine."""
    (here := tmp_path / "here").mkdir()
    (there := tmp_path / "there").mkdir()
    with Site(here, **new_database()) as site:
        player = Remote(site)
        before = player.start()
        nightly = "from arcade.operations import backups; backups.back_up_if_due()"
        site.run("shell", "-c", nightly, check=True)
        after = player.start()
        assert site.run("restore").returncode == 1  # It is running.
    [backup] = (here / "backups").iterdir()
    assert "lacks" in site.run("restore", tmp_path).stderr

    for target, arguments in ((site, []), (Site(there, **new_database()), [backup])):
        done = target.run("restore", *arguments)
        assert done.returncode == 0, done.stderr
        with target:
            back = Remote(target, {"sessionid": player.http.cookies["sessionid"]})
            assert back.http.get(f"/api/v1/duels/{after['id']}").status_code == 404
            back.duel = before
            assert back.post("moves", round=0, directions=["up", "left"])["you"]["round"]

    [undoing] = (here / "backups").glob("before-restore-*")
    site.run("restore", undoing, check=True)
    with site:
        assert player.http.get(f"/api/v1/duels/{after['id']}").status_code == 200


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
