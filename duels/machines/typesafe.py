"""One call to TypeSafe's API, with every way it can end turned into a `Reply`."""

import asyncio
import json
import math
import re
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx
import rfc8785

LARGEST_REPLY = 512 * 1024
LONGEST_DETAIL = 300
LONGEST_WAIT = 24 * 60 * 60.0

_MESSAGE_FIELDS = ("error", "message", "detail")
_CAUSES = {
    400: "TypeSafe refused the model or the request",
    401: "TypeSafe did not accept the API key",
    402: "The TypeSafe account has no credit",
    403: "The API key may not make this request",
    404: "TypeSafe knows no such model or address",
    408: "TypeSafe timed out",
    422: "TypeSafe refused the request as invalid",
    429: "TypeSafe's rate limit was reached",
    529: "TypeSafe is overloaded",
}


@dataclass(frozen=True)
class Reply:
    """Either `payload` holds parsed JSON, still to be validated, or `error` says what failed."""

    status: int | None = None
    payload: object | None = None
    error: str | None = None
    retryable: bool = False
    retry_after: float | None = None
    request_id: str | None = None
    latency_ms: int = 0
    detail: str = ""  # TypeSafe's own words. They may describe the account, so no journal has them.

    def explain(self, error: str) -> str:
        """For the host."""
        return f"{error} It says: “{self.detail}”" if self.detail else error


class TypeSafe:
    """Make one in each process, after any fork, and share it between threads.

    httpx's timeouts are for each read, so a reply that trickles in would hold a worker for ever.
    Only a coroutine can be stopped at a deadline: hence the client's own small event loop.
    """

    def __init__(self, base_url: str, api_key: str, timeout_ms: int) -> None:
        self._url = f"{base_url.rstrip('/')}/v1/systemone"
        self._timeout_ms = timeout_ms
        self._key = api_key.strip()
        self._headers = {
            "Authorization": f"Bearer {self._key}",
            "Content-Type": "application/json",
            "Accept-Encoding": "identity",  # So that the cap on size is a cap on memory.
        }
        self._client = httpx.AsyncClient(timeout=None)
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="typesafe", daemon=True)
        self._thread.start()

    def ask(self, request: dict[str, Any]) -> Reply:
        """Send the request in its RFC 8785 form, which a journal's reader can rebuild exactly."""
        body = rfc8785.dumps(request)
        started = time.monotonic()
        reply = asyncio.run_coroutine_threadsafe(self._call(body), self._loop).result()
        return replace(reply, latency_ms=round((time.monotonic() - started) * 1000))

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._client.aclose(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _call(self, body: bytes) -> Reply:
        # An exception's own text is never passed on: it can quote the Authorization header.
        try:
            async with (
                asyncio.timeout(self._timeout_ms / 1000),
                self._client.stream("POST", self._url, content=body, headers=self._headers) as got,
            ):
                return await _read(got, self._key)
        except TimeoutError:
            return Reply(error=f"No answer within {self._timeout_ms} ms.", retryable=True)
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            return Reply(error="TYPESAFE_BASE_URL is not a web address.")
        except (httpx.LocalProtocolError, UnicodeError):
            return Reply(error="TYPESAFE_API_KEY holds characters that cannot be sent.")
        except (httpx.HTTPError, OSError) as error:
            return Reply(error=f"The connection failed ({type(error).__name__}).", retryable=True)


async def _read(response: httpx.Response, key: str) -> Reply:
    status = response.status_code
    request_id = re.sub(r"[^ -~]", "?", response.headers.get("x-typesafe-request-id", ""))
    reply = Reply(status, request_id=request_id[:200] or None)
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        if len(body) > LARGEST_REPLY:
            break
    if not response.is_success:
        return replace(
            reply,
            error=f"{_CAUSES.get(status, 'TypeSafe answered with an error')} (HTTP {status}).",
            retryable=status in (408, 429) or status >= 500,
            retry_after=retry_after(response.headers),
            detail=_detail(body, key),
        )
    if len(body) > LARGEST_REPLY:
        return replace(reply, error="The reply is larger than 512 KB.", retryable=True)
    try:
        return replace(reply, payload=json.loads(body))
    except (ValueError, RecursionError):
        return replace(reply, error="The reply is not JSON.", retryable=True)


def _detail(body: bytearray, key: str) -> str:
    """An error's message, from where the official SDK looks for it, as one short, clean line."""
    said: Any = body.decode(errors="replace")
    with suppress(ValueError, RecursionError):
        said = json.loads(said)
        while isinstance(said, dict) and (name := next(filter(said.get, _MESSAGE_FIELDS), None)):
            said = said[name]
        said = said if isinstance(said, str) else json.dumps(said)
    words = " ".join(str(said).replace(key, "(the key)").split())[:LONGEST_DETAIL]
    return "".join(filter(str.isprintable, words))


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that the provider asks us to wait, a day at most."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if 0 <= (seconds := float(headers[name]) * unit) < math.inf:
                return min(seconds, LONGEST_WAIT)
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(headers.get("retry-after", "")):
            return min(max(mktime_tz(date) - time.time(), 0), LONGEST_WAIT)
    return None
