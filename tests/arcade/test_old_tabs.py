"""A page that was drawn before its browser signed in or out elsewhere."""

import pytest
from django.conf import settings
from django.contrib.auth import get_user

from tests.duels.players import Browser, person

pytestmark = pytest.mark.django_db

OLD_FORM = {"csrfmiddlewaretoken": "o" * 64}
OURS = {"Origin": settings.ARCADE_ORIGIN}


def old_tab(browser):
    browser.client.handler.enforce_csrf_checks = True
    browser.client.get("/")
    return browser.client


def test_sign_out_works_from_an_old_tab_and_again_once_signed_out():
    tab = old_tab(Browser(person()))
    for _ in range(2):
        assert tab.post("/accounts/logout/", OLD_FORM, headers=OURS).url == "/"
        assert get_user(tab).is_anonymous


def test_neither_a_link_nor_another_site_signs_anyone_out():
    tab = old_tab(ada := Browser(person()))
    assert tab.get("/accounts/logout/", headers=OURS).url == "/"
    for headers in ({"Origin": "https://elsewhere.example.org"}, {"Origin": "null"}, {}):
        assert tab.post("/accounts/logout/", OLD_FORM, headers=headers).status_code == 403
    assert get_user(tab) == ada.player


def test_an_old_sign_out_does_not_lose_a_later_guest_their_duels():
    guest = Browser()
    guest.start()
    old_tab(guest).post("/accounts/logout/", OLD_FORM, headers=OURS)
    assert guest.look()["seat"] == 0


def test_a_stale_page_is_refused_in_a_players_words():
    tab = old_tab(Browser(person()))
    form = tab.post("/players/me/delete", OLD_FORM, headers=OURS).context["refusal"].message
    script = tab.post("/api/v1/duels", headers=OURS | {"X-CSRFToken": ""}).json()["message"]
    assert form == script
    assert form == (
        "That page was out of date, so nothing was done. Reload it, and try again. "
        "If this keeps happening, allow cookies for this site."
    )


def test_a_page_under_another_name_is_told_the_sites_own(client):
    client.handler.enforce_csrf_checks = True
    headers = {"Origin": "https://elsewhere.example.org", "X-CSRFToken": ""}
    assert settings.ARCADE_ORIGIN in client.post("/api/v1/duels", headers=headers).json()["message"]


def test_a_forms_address_opened_as_a_page_names_no_method(client):
    page = client.get("/mcp", headers={"Accept": "text/html"})
    assert (page.status_code, page["Allow"], "POST" in page.text) == (405, "POST", False)
