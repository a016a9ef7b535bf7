"""The site as a visitor meets it: at ARCADE_ORIGIN, and so through any proxy."""

import json
import time
from typing import Any

import httpx
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.urls import reverse
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from arcade.accounts.models import Player
from arcade.base import systemd
from arcade.operations import backups, health, start_up
from arcade.operations.doctor import Fault, NotSetUp

TIMEOUT_SECONDS = 10
FIRST_SWEEP_SECONDS = 10  # A site that has just started has yet to run one.
NOTHING_BEHIND = (502, 503, 504)
CLAIMED_ADDRESS = "192.0.2.1"  # Set aside for examples, so no real proxy has it.


def storage() -> str:
    try:
        start_up.check_tables()
        start_up.check_redis()
    except ImproperlyConfigured as error:
        raise Fault(error) from None
    return "The database and Redis answer." if settings.REDIS_URL else "The database answers."


def has_admin() -> bool:
    """One who can sign in. Release 0.3.0 could leave one with no password."""
    return any(each.has_usable_password() for each in Player.objects.filter(is_superuser=True))


def admin() -> str:
    if not has_admin():
        raise NotSetUp("Nobody can sign in to the admin. Run `tile-arcade createsuperuser`.")
    return f"It is at {settings.ARCADE_ORIGIN}/admin/"


def nightly_backups() -> str:
    if not settings.ARCADE_BACKUPS:
        raise NotSetUp("ARCADE_BACKUPS is 0.")
    if fault := backups.fault():
        raise Fault(fault)
    return backups.state()


def ask(method: str, path: str, expected: str, **options: Any) -> dict[str, Any]:
    """The site's own JSON, which is known by its `expected` field."""
    url = settings.ARCADE_ORIGIN + path
    try:
        reply = httpx.request(method, url, timeout=TIMEOUT_SECONDS, **options)
    except httpx.HTTPError as error:
        if systemd.lacks_caddy():
            raise Fault(
                f"{url} cannot be reached, and Caddy is not running. Run `make live`, which starts "
                "it, or says if another web server is in its way."
            ) from None
        raise Fault(
            f"{url} cannot be reached from here ({error}). Check that ARCADE_ORIGIN is right and "
            "leads to this server, that every firewall lets ports 80 and 443 through, and that "
            "the site and its proxy run. If the proxy has no certificate, "
            f"{systemd.log_of('caddy')} says why."
        ) from None
    if reply.headers.get("Content-Type") == "application/json" and expected in reply.json():
        return reply.json()
    if reply.status_code in NOTHING_BEHIND:
        raise Fault(
            f"The proxy at {settings.ARCADE_ORIGIN} works, but the site behind it is down. Unless "
            f"it is just starting, {systemd.to('start')}. If it does not stay up, "
            f"{systemd.log_of()} says why."
        )
    if reply.status_code == 403 and "Authorization" in options.get("headers", {}):
        raise Fault(
            f"The site at {settings.ARCADE_ORIGIN} does not have the keys in "
            f"{settings.ARCADE_DATA_DIR}. Go to its folder, for its own settings and keys."
        )
    if reply.has_redirect_location:
        raise Fault(
            f"{url} redirects to {reply.headers['Location']}. Set ARCADE_ORIGIN to where the site "
            "really is, and have the proxy send X-Forwarded-Proto: https."
        )
    raise Fault(
        f"{url} answered {reply.status_code}, and not as this site would. Have the proxy pass "
        "every path to `serve` with its Host header, and no login or bot check in between."
    )


def health_report() -> str:
    deadline = time.monotonic() + FIRST_SWEEP_SECONDS
    while not (report := ask("GET", "/healthz", "background"))["background"]:
        if time.monotonic() > deadline:
            break
        time.sleep(0.5)
    workers = "start `tile-arcade worker` and `tile-arcade worker beat`"
    cures = {
        "database": "The database takes no writes. Check that it runs, and that its disk has room.",
        "cache": "The site cannot reach Redis. Check that it runs, and REDIS_URL.",
        "background": "The site's background work has stopped. Please "
        f"{workers if settings.REDIS_URL else systemd.to('restart')}.",
    }
    for part, cure in cures.items():
        if not report[part]:
            raise Fault(cure)
    return f"{settings.ARCADE_ORIGIN} answers, and its background work runs."


def websockets() -> str:
    origin: Any = settings.ARCADE_ORIGIN
    url = origin.replace("http", "ws", 1) + "/ws/leaderboards"
    try:
        with connect(url, origin=origin, open_timeout=TIMEOUT_SECONDS) as socket:
            socket.send(json.dumps({"type": "ping"}))
            socket.recv(TIMEOUT_SECONDS)
    except (WebSocketException, OSError) as error:
        raise Fault(
            f"{url} does not work ({error}). Have the proxy speak HTTP/1.1 to the site, and pass "
            "on the Upgrade, Connection and Origin headers."
        ) from None
    return "A socket opens and answers."


def caller() -> dict[str, Any]:
    """What the site makes of a request that claims to come from elsewhere."""
    headers = {"Authorization": f"Bearer {health.doctors_pass()}"}
    return ask(
        "GET", reverse("caller"), "hops", headers=headers | {"X-Forwarded-For": CLAIMED_ADDRESS}
    )


def client_addresses() -> str:
    seen = caller()  # Whatever stands beside the claim when it arrives, the proxies wrote.
    written, believed = (
        len([hop for hop in seen["hops"] if hop != CLAIMED_ADDRESS]),
        seen["proxies"],
    )
    if written > believed:
        raise Fault(
            f"Visitors share one limit: proxies add {written} to X-Forwarded-For, and the site "
            f"believes {believed}. Set ARCADE_PROXIES={written}, and restart."
        )
    if written < believed:
        raise Fault(
            f"Visitors share one limit, or choose their own: proxies add {written} to "
            f"X-Forwarded-For, and the site believes {believed}. Have each proxy append its "
            f"caller (Caddy behind a CDN needs trusted_proxies), or set ARCADE_PROXIES={written}."
        )
    if believed and seen["fault"]:
        raise Fault(seen["fault"])
    return f"The site takes this machine for {seen['address']}, and ignores a forged address."
