"""A pass is how a player inside Discord is known, where a browser may keep no cookie.

It is signed, and the site stores none. The frame keeps it for its launch, and sends it as a bearer
token or, since a browser's socket can have no headers, as a subprotocol. It never makes a Django
session, so the admin knows nothing of it.
"""

from collections.abc import Mapping
from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.core.signing import BadSignature, TimestampSigner

PREFIX = "pass_"
SUBPROTOCOL = "bearer"  # Offered before the pass, so that the answer need not repeat that.
HEADERS = ("authorization", "sec-websocket-protocol")
LIFETIME = timedelta(hours=12)


class Pass(NamedTuple):
    discord_id: str  # Not the player's number, which a restored backup may give to someone else.
    channel_id: str

    def signed(self) -> str:
        return PREFIX + _signer().sign_object(self)


def offered(headers: Mapping[str, str]) -> str | None:
    """Good or bad. `headers` must answer to names in lower case."""
    words = " ".join(headers.get(name, "") for name in HEADERS).replace(",", " ").split()
    return next((word for word in words if word.startswith(PREFIX)), None)


def read(headers: Mapping[str, str]) -> Pass | None:
    if not (settings.DISCORD_ACTIVITY and (text := offered(headers))):
        return None
    try:
        return Pass(*_signer().unsign_object(text.removeprefix(PREFIX), max_age=LIFETIME))
    except BadSignature:
        return None


def _signer() -> TimestampSigner:
    return TimestampSigner(salt="discord-activity", sep=".")  # A subprotocol may have no colon.
