"""Addresses as people type them, and as a chat cuts them from a sentence."""

import pytest

from duels.heats import planning
from tests.duels.players import Browser, person

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("ending", ["", ".", "/", "/.", ").", "!", ",", ">", "**", " ", "。", "…"])
def test_capitals_and_what_follows_an_address_are_forgiven(client, ending):
    night = planning.make(person())
    page = night.get_absolute_url()
    meanings = {night.short_path: page, page: page, "/learn/row": "/learn/row"}
    for typed, meant in meanings.items():
        for path in (typed, typed.upper()):
            response = client.get(path + ending, follow=True)
            assert (response.status_code, response.request["PATH_INFO"]) == (200, meant)


def test_an_invitation_keeps_its_capitals_and_loses_its_full_stop(client):
    challenge = Browser(person()).start("friend")
    link = f"/duels/{challenge['id']}?invite={challenge['invite']}"
    assert client.get(f"{link}).").url == link
    assert client.get("/).").url == "/"
    assert client.get("/Play?a=B_-&next=/").url == "/play?a=B_-&next=/"


def test_what_is_no_page_is_left_as_it_was_asked_for(client, admin_client):
    for nowhere in ("/Nowhere.", "/API/v1/duels", "/api/v1/duels.", "/%2FExample.com."):
        assert client.get(nowhere).status_code == 404
    assert admin_client.get("/admin/accounts/player/").status_code == 200
