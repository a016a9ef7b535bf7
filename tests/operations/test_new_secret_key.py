"""What is kept against an account holds when the host changes the secret key."""

import pytest
from django.core.management import call_command
from django.utils.crypto import salted_hmac

from arcade.accounts import sanctions
from arcade.accounts.models import Block, Player, Sanction
from arcade.discord.models import Exclusion, Server
from arcade.operations import erasure
from duels.models import Heat, today
from tests.duels.players import Browser, person
from tests.leaderboards.servers import CY, said
from tests.operations.test_erasure import whole_database
from tests.standins.discord import ADA, BO
from tests.upgrades.test_builds import migrate

NEW_KEY = "n" * 40


def challenges(player, rival):
    return player.send(f"/api/v1/players/{rival.player.pk}/challenge").status_code != 403


def old_mark(user, secret=None):
    return salted_hmac("sanction", f"discord:{user['id']}", secret, algorithm="sha256").hexdigest()


@pytest.mark.parametrize("is_moved", [False, True])
def test_blocks_bans_exclusions_and_the_days_attempt_outlast_a_key(
    community, settings, tmp_path, transactional_db, is_moved
):
    community.enlist()
    community.mod.client.post("/players/me/block", {"player": community.ada.player.pk})
    community.moderate(f"exclude {community.cy.player.pk}")
    community.cy.start(daily="today")
    sanctions.ban(community.bo.player)
    for user in (BO, CY):
        erasure.erase(Player.objects.get(discord_id=user["id"]), user["id"], by="a test")
    assert settings.SECRET_KEY not in whole_database()

    settings.SECRET_KEY = NEW_KEY
    if is_moved:
        dump, left_out = tmp_path / "arcade.jsonl", ["contenttypes", "auth.permission"]
        call_command(
            "dumpdata", format="jsonl", output=dump, natural_foreign=True, exclude=left_out
        )
        call_command("flush", interactive=False)
        sanctions.mark_of("anyone")  # The new database has a key of its own.
        call_command("loaddata", dump)

    assert not challenges(Browser(community.ada.player), community.mod)
    assert "banned" in said(community.type("2048-top", BO))
    assert "excluded" in said(community.type("2048-top", CY))
    cy = Browser(Player.objects.get(discord_id=CY["id"]))
    assert cy.start(daily="today")["counts_on"] is None


@pytest.mark.usefixtures("transactional_db")
def test_the_upgrade_keeps_old_marks_and_mends_those_of_the_living(community, settings):
    ada, mod = community.ada.player, community.mod.player
    community.mod.start(daily="today")
    for secret in ("first key", "second key"):
        mod.blocks.create(blocked=ada, mark=old_mark(ADA, secret))
        Server.objects.get().exclusions.create(player=ada, mark=old_mark(ADA, secret))
    Player.objects.filter(discord_id__in=[BO["id"], CY["id"]]).delete()
    Sanction.objects.create(mark=old_mark(BO), is_hidden=False, is_banned=True)
    played = salted_hmac(f"daily {today()}", CY["id"], algorithm="sha256").hexdigest()
    Heat.objects.update(erased_players=[played])
    try:
        migrate(("accounts", "0008_open_to_servers"))
    finally:
        migrate()

    settings.SECRET_KEY = NEW_KEY
    assert not challenges(Browser(ada), community.mod)
    assert (Block.objects.count(), Exclusion.objects.count()) == (1, 1)
    assert "banned" in said(community.type("2048-top", BO))
    assert Browser(person("Cy", CY["id"])).start(daily="today")["counts_on"] is None
    erasure.erase(ada, ADA["id"], by="a test")
    assert "excluded" in said(community.type("2048-top", ADA))
