import asyncio
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import IO, Any

from asgiref.sync import sync_to_async
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.core.signals import request_started
from django.db import connection
from django.http import HttpRequest, HttpResponseBase

STARTS = re.compile(r"POST /api/v1/(duels|nights/[^/]+/play)|GET /duels/[^/]+")

_starts = ThreadPoolExecutor(1, "starts")


class Handler(ASGIHandler):
    """Takes a request through the middleware and its view in one thread.

    Every view is synchronous. Django would hop to a thread and back for each step of each
    middleware, which costs more than most views do.
    """

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if not STARTS.fullmatch(f"{scope['method']} {scope['path']}"):
            await super().__call__(scope, receive, send)
            return
        # A crowd starts in turn, where all would otherwise wait for the last.
        with suppress(RequestAborted), await self.read_body(receive) as body:
            response = await asyncio.wrap_future(_starts.submit(self.respond, scope, body))
            await self.send_response(response, send)

    def respond(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        """A whole request in one step, for a view that does not stream."""
        request_started.send(type(self), scope=scope)
        request, refusal = self.create_request(scope, body)
        response = self.get_response(request) if request else refusal
        assert response is not None
        if connection.close_at:  # The next in a crowd need not take one from the pool, and test it.
            connection.close_at = time.monotonic() + 1
        response.close()
        return response

    def load_middleware(self, is_async: bool = False) -> None:
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self.get_response)(request)
