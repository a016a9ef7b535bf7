from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.operations import erasure, retention
from arcade.operations.models import RetentionRun
from blocks import moderation, storage
from blocks.models import Change, ChatLine, ErasedBuilder, Sign, StatusUpdate
from tests.blocks.playing import all_blocks, assert_consistent, block_at

LIVE = "/games/blocks-world/live"


@pytest.fixture
def staff(client, db):
    admin = Player.objects.create_superuser("keeper", "password")
    client.force_login(admin, "django.contrib.auth.backends.ModelBackend")
    return client


def test_staff_remove_chat_signs_and_reviews(ada, staff):
    ada.do("say rude", "sign 102 29 100 rude")
    ada.post("status", rating=1, review="rude")
    for model in (ChatLine, Sign, StatusUpdate):
        listing, row = f"/admin/blocks/{model._meta.model_name}/", model.objects.get()
        assert b"rude" in staff.get(listing, {"q": "ada"}).content
        assert b"rude" in staff.get(f"{listing}{row.pk}/change/").content
        seq, chosen = (
            storage.island().seq,
            {"action": "delete_selected", "_selected_action": row.pk},
        )
        assert "by ada: “rude”" in staff.get(f"{listing}{row.pk}/delete/").text
        assert "by ada: “rude”" in staff.post(listing, chosen).text
        staff.post(listing, chosen | {"post": "yes"})
        assert (model.objects.count(), storage.island().seq) == (0, seq + 1)
    assert block_at(102, 29, 100) == "air"
    assert b"rude" not in staff.get(f"{LIVE}/scene").content


def test_rolling_back_leaves_earlier_work_and_others_later_work(ada, bob, staff):
    ada.carry(planks=9)
    bob.carry(glass=9)
    ada.do("fill 102 29 100 102 31 100 planks", "trust bob")
    bob.do("place 105 29 105 glass", "trust ada")
    since = timezone.now()
    bob.do("clear 102 28 100 102 31 100", "fill 106 29 100 108 29 100 glass", "sign ~1 ~ ~1 ha")
    bob.do("place 102 31 100 glass")
    ada.do("place 102 30 100 planks", "fill 107 29 100 107 29 100 planks replace")

    page = reverse("admin:blocks_builder_roll_back", args=[bob.builder.pk])
    assert page.encode() in staff.get("/admin/blocks/builder/").content
    assert b"Undo changes made since" in staff.get(page).content
    response = staff.post(page, {"since": since}, follow=True)
    assert b"Rolled back 6 blocks" in response.content
    assert b"Left 1 as they are" in response.content

    assert [block_at(102, y, 100) for y in range(28, 32)] == ["grass", "planks", "planks", "planks"]
    assert [block_at(x, 29, 100) for x in (106, 107, 108)] == ["air", "planks", "air"]
    assert (block_at(105, 29, 105), Sign.objects.count()) == ("glass", 0)
    assert (ada.builder.score, bob.builder.score) == (4, 1)
    assert moderation.roll_back(bob.builder, since) == (0, 0)
    assert moderation.roll_back(bob.builder, since - timedelta(days=1)) == (1, 0)
    assert_consistent()


def test_words_are_filtered_by_author(ada, bob, staff):
    ada.do("say Bob is first")
    bob.do("say second")
    listing = "/admin/blocks/chatline/"
    assert f"?author={bob.builder.pk}" in staff.get(listing).text
    page = staff.get(listing, {"author": bob.builder.pk}).text
    assert ("Bob is first" in page, "second<" in page) == (False, True)


@pytest.mark.parametrize("order", [1, -1])
def test_rollbacks_in_any_order_leave_no_hole_and_no_history(ada, bob, client, order):
    blocks, since = all_blocks(), timezone.now()
    bob.carry(glass=4)
    ada.do("clear 102 27 100 102 28 101")
    bob.do("fill 102 27 100 102 28 101 glass")
    outcomes = [moderation.roll_back(who.builder, since) for who in [bob, ada][::order]]
    assert outcomes == ([(4, 0), (4, 0)] if order == 1 else [(0, 4), (4, 0)])
    assert (all_blocks() == blocks).all()
    assert client.get(f"{LIVE}/changes?after=0&until=9").json()["changes"] == []
    assert_consistent()


def test_staff_cannot_delete_the_builder_whom_a_rollback_needs(ada, staff):
    ada.do("mine 102 28 100")
    listing, builder = "/admin/blocks/builder/", ada.builder
    staff.post(listing, {"action": "delete_selected", "_selected_action": builder.pk, "post": "1"})
    assert staff.post(f"{listing}{builder.pk}/delete/", {"post": "1"}).status_code == 403
    assert moderation.roll_back(ada.builder, timezone.now() - timedelta(hours=1)) == (1, 0)


def test_a_vandal_who_deleted_their_account_can_still_be_rolled_back(ada, bob, staff):
    ada.carry(planks=1)
    ada.do("place 98 29 100 planks")
    before, listing = all_blocks(), "/admin/blocks/erasedbuilder/"
    bob.carry(glass=4)
    bob.do("fill 106 29 100 106 32 100 glass", "mine 102 28 100", "sign 106 29 102 Mine")
    erasure.erase(bob.player, "Bob", by="the account's owner")

    [erased] = staff.get(listing).context["cl"].result_list
    assert erased.score == 4
    staff.post(f"{listing}{erased.pk}/roll-back/", {"since": "2020-01-01"})
    assert (all_blocks() == before).all()
    assert not staff.get(listing).context["cl"].result_list
    assert_consistent()


def test_pruning_forgets_an_erased_builder(ada):
    ada.do("mine 102 28 100")
    ada.player.delete()
    assert ErasedBuilder.objects.count() == 1
    moderation.prune_changes(timezone.now())
    assert not ErasedBuilder.objects.exists()


def test_rolling_back_needs_the_permission(ada, staff):
    Player.objects.filter(username="keeper").update(is_superuser=False)
    page = reverse("admin:blocks_builder_roll_back", args=[ada.builder.pk])
    assert staff.post(page, {"since": "2020-01-01"}).status_code == 403


def test_rolling_back_never_revives_a_deleted_owner_or_a_wordless_sign(ada, bob):
    ada.carry(planks=1)
    ada.do("place 102 29 100 planks", "sign 102 30 100 hello", "trust bob")
    bob.do("clear 102 29 100 102 30 100")
    ada.player.delete()
    moderation.roll_back(bob.builder, timezone.now() - timedelta(hours=1))
    assert (block_at(102, 29, 100), block_at(102, 30, 100)) == ("planks", "air")
    assert_consistent()


def test_a_deleted_players_blocks_stand_and_become_anyones(ada, bob):
    ada.carry(planks=3)
    ada.do("place 102 29 100 planks", "sign 102 30 100 I am ada", "say hi", "give bob planks")
    Player.objects.filter(username="ada").delete()
    assert (block_at(102, 30, 100), ChatLine.objects.count()) == ("air", 0)
    assert_consistent()
    assert bob.send("mine 102 29 100")["player"]["inventory"] == {"planks": 2}


def test_pruning_keeps_blocks_owners_and_the_newer_log(ada, client):
    ada.carry(planks=9)
    for y in range(29, 34):
        ada.do(f"place 102 {y} 100 planks", f"say {y}")
    cutoff = timezone.now()
    ada.do("place 102 34 100 planks", "say new")
    blocks = all_blocks()

    assert [moderation.prune_changes(cutoff, batch=3) for _ in range(3)] == [3, 2, 0]
    retention.work(RetentionRun.objects.create(started_at=cutoff, days={"chat": 0}).pk)
    assert (Change.objects.count(), ChatLine.objects.get().text) == (1, "new")
    assert (all_blocks() == blocks).all()
    assert client.get(f"{LIVE}/blocks/102/29/100").json()["owner"]["name"] == "ada"
    page = client.get(f"{LIVE}/changes?after=5&until=6").json()
    assert (len(page["changes"]), page["oldest"]) == (1, 5)
    assert_consistent()
