import re
from typing import Any

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponseBase

STARTS = re.compile(r"/api/v1/(duels|nights/[^/]+/play)")


class Handler(ASGIHandler):
    """Takes a request through the middleware and its view in one thread.

    Every view is synchronous. Django would hop to a thread and back for each step of each
    middleware, which costs more than most views do.
    """

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        if scope["method"] == "POST" and STARTS.fullmatch(scope["path"]):
            # Without a thread of their own, these share asgiref's one. So a crowd starts in turn,
            # where all would otherwise wait for the last, and on one database connection.
            await self.handle(scope, receive, send)
        else:
            await super().__call__(scope, receive, send)

    def load_middleware(self, is_async: bool = False) -> None:
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self.get_response)(request)
