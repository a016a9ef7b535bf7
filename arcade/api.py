"""The JSON API's root. Every error leaves as `{"error": code, "message": text}`."""

from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError

from arcade.errors import NotFound, Refusal
from arcade.pages import json_refusal

api = NinjaAPI(title="Tile Arcade", version="1", openapi_url="/api/v1/openapi.json", docs_url=None)
api.add_router("/api/v1", "arcade.accounts.agents.api.router", tags=["agents"])
api.add_router("/api/v1/duels", "duels.api.router", tags=["duels"])
api.add_router("/api/v1", "duels.review.api.router", tags=["replays"])
api.add_router("/api/v1/leaderboards", "leaderboards.api.router", tags=["leaderboards"])
api.add_router("/games/2048/api", "duels.solo.api.router", tags=["solo 2048"])
api.add_router("/games/blocks-world/api", "blocks.api.router", tags=["blocks world"])


def refuse(status: int, code: str, message: str) -> HttpResponse:
    refusal = Refusal(message)
    refusal.status, refusal.code = status, code
    return json_refusal(refusal)


@api.exception_handler(Refusal)
def refused(request: HttpRequest, error: Refusal) -> HttpResponse:
    return json_refusal(error)


@api.exception_handler(Http404)
def not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    return json_refusal(NotFound())


@api.exception_handler(HttpError)
def http_error(request: HttpRequest, error: HttpError) -> HttpResponse:
    return refuse(error.status_code, HTTPStatus(error.status_code).name.lower(), error.message)


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    causes = [f"{problem['loc'][-1]}: {problem['msg']}" for problem in error.errors[:5]]
    return refuse(422, "invalid_request", "; ".join(causes))


@api.exception_handler(RequestDataTooBig)
def too_large(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
    most = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    return refuse(413, "too_large", f"A request's body may have at most {most:,} bytes.")


@api.exception_handler(MultiPartParserError)
@api.exception_handler(SuspiciousOperation)
def unreadable(request: HttpRequest, error: Exception) -> HttpResponse:
    return refuse(400, "bad_request", f"The request cannot be read: {error}")
