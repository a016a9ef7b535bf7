import time

import pytest
from django.test import RequestFactory

from arcade.accounts.guests import NEW_GUESTS
from arcade.base import addresses
from arcade.base.errors import TooManyRequests
from arcade.base.limits import Limit, client_address
from arcade.operations.own_account import DATA_DOWNLOADS
from duels.actions.starting import NEW_DUELS
from duels.api import DOWNLOADS, RETRIES
from tests.duels.players import Browser, person

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def one_window(monkeypatch):
    now = time.time()
    monkeypatch.setattr("arcade.base.limits.time.time", lambda: now)


@pytest.fixture
def ada(jev):
    browser = Browser(person())
    browser.start("jev")
    return browser


@pytest.mark.parametrize(
    ("limit", "who", "use"),
    [
        (NEW_GUESTS, lambda ada: "127.0.0.1", lambda ada: Browser().send("/api/v1/duels")),
        (
            NEW_DUELS,
            lambda ada: person("Bo", "2").pk,
            lambda _: Browser(person("Bo", "2")).send("/api/v1/duels"),
        ),
        (DOWNLOADS, lambda ada: "127.0.0.1", lambda ada: ada.client.get(f"{ada.path}/bundle")),
        (RETRIES, lambda ada: ada.player.pk, lambda ada: ada.post("retry")),
        (DATA_DOWNLOADS, lambda ada: ada.player.pk, lambda ada: ada.client.get("/players/me/data")),
    ],
)
def test_the_last_allowed_use_passes_and_the_next_is_refused(ada, limit, who, use, settings):
    allowed = 201 if limit in (NEW_GUESTS, NEW_DUELS) else 200
    for _ in range(limit.count - 1):
        limit.spend(who(ada))
    assert use(ada).status_code == allowed
    refused = use(ada)
    assert refused.status_code == 429
    assert limit.what in refused.text
    settings.ARCADE_RATE_LIMITS = False
    assert use(ada).status_code == allowed


def test_a_refusal_says_how_long_to_wait():
    for _ in range(RETRIES.count):
        RETRIES.spend("someone")
    with pytest.raises(TooManyRequests) as refusal:
        RETRIES.spend("someone")
    assert 0 < refusal.value.details["retry_after"] <= RETRIES.seconds


def test_uses_that_do_not_fit_are_refused_whole_and_leave_the_rest(monkeypatch):
    monkeypatch.setattr("arcade.base.limits.time.time", lambda: 19.5 * 3600)
    letters = Limit("letters", 5000, 24 * 3600)
    letters.spend("ada", uses=4990)
    with pytest.raises(TooManyRequests, match=r"5,000 in 24 hours\. Try again in 5 hours"):
        letters.spend("ada", uses=11)
    letters.spend("ada", uses=10)
    with pytest.raises(TooManyRequests):
        letters.check("ada")


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.1", "127.0.0.1"),
        (1, "192.0.2.66, 192.0.2.1", "192.0.2.1"),
        (2, "192.0.2.66, 192.0.2.1, 192.0.2.2", "192.0.2.1"),
        (1, "203.0.113.6:50001", "203.0.113.6"),
        (1, "[2001:db8::1]:50001", "2001:db8::"),
        (1, "[2001:db8::1]", "2001:db8::"),
        (2, "", "127.0.0.1"),
        (1, "2001:db8::1:2:3:4", "2001:db8::"),
    ],
)
def test_only_our_own_proxies_name_the_client(settings, proxies, forwarded, address):
    settings.ARCADE_PROXIES = proxies
    assert client_address(RequestFactory().get("/", HTTP_X_FORWARDED_FOR=forwarded)) == address


@pytest.mark.parametrize(
    ("proxies", "headers", "cure"),
    [
        (0, {"X-Forwarded-For": "192.0.2.1"}, "ARCADE_PROXIES=1"),
        (1, {"X-Forwarded-For": "unknown"}, "append one"),
        (2, {"X-Forwarded-For": "192.0.2.1"}, "trusted_proxies"),
        (1, {"X-Forwarded-For": "192.0.2.1", "CF-Connecting-IP": "192.0.2.7"}, "trusted_proxies"),
        (1, {"X-Forwarded-For": "192.0.2.7", "CF-Connecting-IP": "192.0.2.7"}, None),
    ],
)
def test_a_proxy_that_makes_visitors_share_a_limit_is_logged_once(
    settings, caplog, proxies, headers, cure
):
    settings.ARCADE_PROXIES = proxies
    addresses._warn_once.cache_clear()
    for _ in range(2):
        client_address(RequestFactory().get("/", headers=headers))
    assert [cure in message for message in caplog.messages] == ([True] if cure else [])


def test_a_json_body_past_its_size_or_nesting_is_refused(ada, settings):
    too_large = " " * settings.DATA_UPLOAD_MAX_MEMORY_SIZE + "{}"
    for body, status in [(too_large, 413), ("[" * 100_000, 400)]:
        response = ada.client.post("/api/v1/duels", body, "application/json")
        assert (response.status_code, "message" in response.json()) == (status, True)
