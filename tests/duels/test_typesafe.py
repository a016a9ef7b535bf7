import time
from contextlib import closing
from email.utils import formatdate

import pytest
from typesafe_sdk import TypeSafeClient

from duels.game.minds import jev
from duels.game.rules import spawns
from duels.machines.typesafe import TypeSafe
from tests.standins.jev import JevStandIn, respond

STATE = jev.build_state(spawns.starting_board(bytes(32)), "easy", 2048)
REQUEST = jev.build_request("jev-1.13.0", STATE, jev.rubrics("easy"))


@pytest.fixture
def provider():
    with JevStandIn() as stand_in:
        yield stand_in


def ask(provider, key=None, timeout_ms=5000):
    with closing(TypeSafe(provider.url + "/", key or provider.key, timeout_ms)) as client:
        return client.ask(REQUEST)


def test_the_official_sdk_understands_the_stand_in(provider):
    with TypeSafeClient(api_key=provider.key, base_url=provider.url) as client:
        response = client.system_one(STATE, REQUEST["questions"], model="jev-1.13.0")
    assert provider.requests == [REQUEST]
    assert response.answers["UP_merge"].score == respond(REQUEST)["answers"]["UP_merge"]["score"]


def test_a_good_call(provider):
    reply = ask(provider)
    assert provider.requests == [REQUEST]
    assert (reply.status, reply.error, reply.request_id) == (200, None, "stand-in-1")
    assert reply.payload == respond(REQUEST)


@pytest.mark.parametrize("status", [302, 400, 403, 404, 408, 418, 422, 429, 500, 529])
def test_only_passing_failures_are_retried(provider, status):
    provider.mode = status
    reply = ask(provider)
    assert reply.retryable == (status in (408, 429, 500, 529))
    assert str(status) in reply.error


@pytest.mark.parametrize("key", ["wrong-secret", "wrong\nsecret", "wrong-secret-é"])
def test_a_bad_key_is_final_and_never_quoted(provider, key):
    reply = ask(provider, key)
    assert not reply.retryable
    assert "key" in reply.error.lower()
    assert "secret" not in reply.error


@pytest.mark.parametrize(
    ("mode", "cause"),
    [
        ("hang", "No answer"),
        ("trickle", "No answer"),
        (b"<html>", "not JSON"),
        (b"[" * 100_000, "not JSON"),
        (b" " * 600_000 + b"{}", "512 KB"),
    ],
    ids=["hang", "trickle", "html", "nested", "huge"],
)
def test_a_broken_reply_is_retried(provider, mode, cause):
    provider.mode = mode
    reply = ask(provider, timeout_ms=5000 if isinstance(mode, bytes) else 200)
    assert reply.retryable
    assert cause in reply.error


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        ({"error": {"message": "No\ncredit\x00 \ud800"}}, "No credit "),
        ({"detail": "stand-in-key is revoked"}, "(the key) is revoked"),
        ({"detail": [{"msg": "Field required"}]}, '[{"msg": "Field required"}]'),
        (b"Bad \xff gateway", "Bad \ufffd gateway"),
        (b"[" * 600_000, "[" * 300),
    ],
    ids=["nested", "the key", "a list", "text", "huge"],
)
def test_an_errors_own_words_are_kept_apart_and_made_safe(provider, body, detail):
    provider.mode, provider.error_body = 402, body
    reply = ask(provider)
    assert (reply.error, reply.detail) == ("The TypeSafe account has no credit (HTTP 402).", detail)
    assert not reply.retryable


def test_a_refused_connection_is_retried():
    with JevStandIn() as gone:
        pass
    reply = ask(gone)
    assert (reply.status, reply.retryable) == (None, True)


def test_every_form_of_retry_after(provider):
    provider.mode = 429
    for headers, seconds in [
        ({"retry-after-ms": "1500", "Retry-After": "9"}, 1.5),
        ({"Retry-After": "9"}, 9),
        ({"Retry-After": formatdate(time.time() + 600, usegmt=True)}, pytest.approx(600, abs=30)),
        ({"Retry-After": "nan"}, None),
        ({"Retry-After": "soon"}, None),
    ]:
        provider.headers = headers
        assert ask(provider).retry_after == seconds
