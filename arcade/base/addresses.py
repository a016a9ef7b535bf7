"""Who is calling. Of X-Forwarded-For, only the entries that our proxies wrote can be believed."""

import ipaddress
import logging
import re
from collections.abc import Mapping
from functools import cache

from django.conf import settings

from arcade.base import passes

logger = logging.getLogger(__name__)

CDN_HEADERS = ("cf-connecting-ip", "true-client-ip", "fastly-client-ip")


def caller(headers: Mapping[str, str], peer: str) -> str:
    """The address that limits go by. `headers` must answer to names in lower case."""
    if held := passes.read(headers):  # Discord's proxy hides theirs.
        return f"player {held.discord_id}"
    if fault := proxy_fault(headers, peer):
        _warn_once(fault)
    return forwarded(headers, peer) or peer


def hops(headers: Mapping[str, str]) -> list[str]:
    return headers.get("x-forwarded-for", "").replace(",", " ").split()


def proxy_fault(headers: Mapping[str, str], peer: str) -> str | None:
    """Why this request suggests that visitors share an address, and the cure."""
    proxies, address = settings.ARCADE_PROXIES, forwarded(headers, peer)
    if not proxies and hops(headers):
        return "X-Forwarded-For is ignored. If a proxy is in front, set ARCADE_PROXIES=1."
    if proxies and address is None:
        return (
            f"X-Forwarded-For lacks the {proxies} addresses that ARCADE_PROXIES promises. Have "
            "each proxy append one (Caddy behind a CDN needs trusted_proxies), or lower it."
        )
    # Discord's proxy is a CDN of its own, and is none of the host's.
    is_discords = (
        "cf-worker" in headers or headers.get("origin") == settings.DISCORD_ACTIVITY_ORIGIN
    )
    if not is_discords and any(
        _household(headers[name]) != address for name in CDN_HEADERS if name in headers
    ):
        return (
            "A CDN names another visitor than X-Forwarded-For does. Count the CDN in "
            "ARCADE_PROXIES, and have your proxy keep its entry (trusted_proxies, in Caddy)."
        )
    return None


def forwarded(headers: Mapping[str, str], peer: str) -> str | None:
    chain = [peer, *reversed(hops(headers))]
    proxies = settings.ARCADE_PROXIES
    return _household(chain[proxies]) if proxies < len(chain) else None


def _household(entry: str) -> str | None:
    with_port = re.fullmatch(r"\[(.+)\](?::\d+)?|([\d.]+):\d+", entry)  # As Azure's proxies write.
    try:
        address = ipaddress.ip_address(with_port[1] or with_port[2] if with_port else entry)
    except ValueError:
        return None
    if isinstance(address, ipaddress.IPv6Address):  # One household has a whole /64.
        return str(address.ipv4_mapped or ipaddress.ip_network((address, 64), strict=False)[0])
    return str(address)


@cache
def _warn_once(fault: str) -> None:
    logger.warning("Visitors may be sharing one rate limit. %s", fault)
