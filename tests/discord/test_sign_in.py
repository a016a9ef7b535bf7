import pytest
from allauth.socialaccount.models import SocialAccount, SocialToken
from django.test import Client

from arcade.accounts.models import Player
from duels.models import Duel
from tests.discord.flows import LOGIN, consent, sign_in
from tests.duels.players import Browser
from tests.standins.discord import ADA, BO

pytestmark = pytest.mark.django_db


def test_signing_in_asks_for_identify_alone_and_returns_to_the_page(client, discord):
    response = sign_in(client, f"{LOGIN}?next=/watch&scope=email")
    assert response.redirect_chain[-1][0] == "/watch"
    assert discord.authorizations[0]["scope"] == "identify"
    assert (response.wsgi_request.user.name, response.wsgi_request.user.discord_id) == (
        "Ada",
        ADA["id"],
    )
    assert not SocialToken.objects.exists()
    assert not SocialAccount.objects.exists()


def test_a_link_cannot_add_to_what_discord_is_asked(client, discord):
    sign_in(client, f"{LOGIN}?auth_params=scope%3Demail%26prompt%3Dnone")
    assert discord.authorizations[0]["scope"] == "identify"
    assert "prompt" not in discord.authorizations[0]


@pytest.mark.parametrize("elsewhere", ["https://evil.example/", "http://[", "duel", "watch", LOGIN])
def test_next_leads_only_to_a_path_on_this_site(client, discord, elsewhere):
    assert sign_in(client, f"{LOGIN}?next={elsewhere}").redirect_chain[-1][0] == "/"


def test_the_callback_is_built_from_the_origin(client, discord, settings):
    settings.ARCADE_ORIGIN = "https://arcade.example.org"
    assert consent(client, LOGIN).startswith(f"https://arcade.example.org{LOGIN}callback/?")


def test_people_are_known_by_id_and_their_names_refresh(client, discord):
    sign_in(client)
    discord.user = ADA | {"global_name": "bo\u202e\0"}
    sign_in(client)
    discord.user = BO
    sign_in(client)
    assert list(Player.objects.values_list("name", flat=True)) == ["bo", "bo"]


def test_a_guest_keeps_their_duels_and_none_is_ranked(discord, short_lived_jev):
    browser = Browser()
    browser.start("jev", moves=256)
    sign_in(browser.client)
    assert Duel.objects.get().player_in(0).name == "Ada"
    duel = browser.finish()
    assert (duel["verified"], duel["ranked"], duel["published"]) == (True, False, False)


def test_a_request_that_was_on_its_way_does_not_undo_a_sign_in(discord):
    guest, late = Browser(), Client()
    guest.start()
    late.cookies["sessionid"] = guest.client.cookies["sessionid"].value
    sign_in(guest.client)
    assert "sessionid" not in late.get("/").cookies


def test_a_guest_with_a_rating_is_warned_before_signing_in(discord):
    guest = Browser()
    guest.start()
    assert guest.client.get(LOGIN).status_code == 302
    guest.start("anyone")
    assert "will not be rated" in guest.client.get(LOGIN).text
    guest.finish()
    rating = guest.client.get("/api/v1/me").json()["rating"]["value"]
    warning = guest.client.get(f"{LOGIN}?next=/watch").text
    assert f"Your rating of <strong>{rating}?" in warning
    assert 'href="/watch">Stay a guest' in warning
    assert sign_in(guest.client, f"{LOGIN}?next=/watch").redirect_chain[-1][0] == "/watch"


@pytest.mark.parametrize("status", [401, 429])
def test_a_failed_profile_call_ends_on_a_friendly_page(client, discord, status):
    discord.profile_status = status
    assert "Discord did not confirm" in sign_in(client).text
    assert not Player.objects.exists()


def test_a_cancelled_consent_ends_on_a_friendly_page(client, discord):
    discord.user = None
    page = sign_in(client, f"{LOGIN}?next=/watch").text
    assert "You cancelled" in page
    assert "next=%2Fwatch" in page


def test_a_state_works_once_and_only_in_its_own_browser(client, discord):
    callback = consent(client, LOGIN)
    assert "Discord did not confirm" in Browser().client.get(callback).text
    assert client.get(callback).status_code == 302
    assert "still signed in as <bdi>Ada" in client.get(callback).text


def test_a_banned_person_is_told_so(client, discord):
    sign_in(client)
    Player.objects.update(is_active=False)
    assert "banned" in sign_in(client).text


def test_without_discord_there_is_no_dead_button(client):
    for path in ("/", "/daily", "/leaderboards"):
        assert LOGIN not in client.get(path).text
    assert client.get(LOGIN).status_code == 404
