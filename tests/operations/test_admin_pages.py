import re
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.utils import timezone
from playwright.sync_api import expect

from arcade.accounts.models import Player
from arcade.operations.models import RetentionRun
from duels.models import Duel
from tests.duels.players import person
from tests.duels.remote import Remote
from tests.site import wait_for


def test_a_host_sets_a_policy_previews_applies_and_erases(site, page, admin_user):
    Player.objects.update(password=make_password("password", hasher="pbkdf2_sha256"))
    guest = Remote(site)
    guest.start()
    guest.post("resign")
    wait_for(lambda: guest.look()["verified"])
    Duel.objects.update(ended_at=timezone.now() - timedelta(days=10))
    unfinished, ada = guest.start(), person()

    page.goto(f"{site.url}/admin/")
    page.get_by_label("Username").fill("admin")
    page.locator("#id_password").fill("password")
    page.keyboard.press("Enter")
    expect(page.locator(".panel", has_text="Live duels")).to_contain_text("1")

    page.get_by_role("link", name="Retention policy").last.click()
    page.get_by_label("Guest duels").fill("7")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("row", name="Guest duels").get_by_role("cell")).to_contain_text(
        ["7 days", "1", re.compile("KB|bytes")]  # It may have been packed by now.
    )
    assert Duel.objects.count() == 2

    page.get_by_role("button", name="Apply now").click()
    wait_for(RetentionRun.objects.filter(status="done").exists)
    page.reload()
    expect(page.get_by_role("row", name="admin")).to_contain_text("Guest duels: 1")
    assert str(Duel.objects.get().pk) == unfinished["id"]

    page.goto(f"{site.url}/admin/accounts/player/{ada.pk}/change/")
    expect(page.locator(".selector-chosen")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    page.get_by_role("link", name="Erase…").click()
    for typed, outcome in [("1", "nothing was erased"), (ada.discord_id, "The account is erased")]:
        page.get_by_label("Type the id again").fill(typed)
        page.get_by_role("button", name="Erase for good").click()
        expect(page.get_by_text(outcome)).to_be_visible()
    assert not Player.objects.filter(pk=ada.pk).exists()
