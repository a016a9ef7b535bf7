"""The JSON API's root. Every error leaves as `{"error": code, "message": text}`."""

from http import HTTPStatus
from typing import Any

from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.http.request import RawPostDataException
from ninja import NinjaAPI
from ninja.errors import HttpError, ValidationError
from ninja.parser import Parser

from arcade.base import wording
from arcade.base.bodies import TooLarge, Unreadable, fields_of
from arcade.base.errors import NotFound, Refusal
from arcade.base.pages import as_refusal, json_refusal
from arcade.site import openapi


class BodyParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        return fields_of(request)


class Api(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> Any:
        return openapi.complete(super().get_openapi_schema(**options))


api = Api(
    title="Tile Arcade",
    version="1",
    openapi_url="/api/v1/openapi.json",
    docs_url=None,
    parser=BodyParser(),
)
api.add_router("/api/v1", "arcade.accounts.agents.api.router", tags=["agents"])
api.add_router("/api/v1", "arcade.site.me.router", tags=["agents"])
api.add_router("/api/v1/duels", "duels.api.router", tags=["duels"])
api.add_router("/api/v1", "duels.review.api.router", tags=["replays"])
api.add_router("/api/v1/leaderboards", "leaderboards.api.router", tags=["leaderboards"])
api.add_router("/api/v1/leaderboards", "arcade.site.boards.router", tags=["leaderboards"])
api.add_router("/api/v1/duels", "leaderboards.api.duel_router", tags=["duels"])
api.add_router("/api/v1/nights", "duels.heats.api.router", tags=["game nights"])
api.add_router("/api/v1/learn", "duels.learn.api.router", tags=["duels"])
api.add_router("/api/v1/players", "arcade.site.challenges.router", tags=["duels"])
api.add_router("/api/v1/activity", "arcade.site.activity.router", tags=["inside Discord"])
api.add_router("/api/v1/results", "leaderboards.api.results_router", tags=["duels"])
api.add_router("/games/2048/api", "duels.solo.api.router", tags=["solo 2048"])
api.add_router("/games/blocks-world/api", "blocks.api.router", tags=["blocks world"])


def refuse(status: int, code: str, message: str) -> HttpResponse:
    refusal = Refusal(message)
    refusal.status, refusal.code = status, code
    return json_refusal(refusal)


@api.exception_handler(Refusal)
def refused(request: HttpRequest, error: Refusal) -> HttpResponse:
    return json_refusal(error)


@api.exception_handler(OperationalError)
def no_connection(request: HttpRequest, error: OperationalError) -> HttpResponse:
    if refusal := as_refusal(error):
        return json_refusal(refusal)
    raise error


@api.exception_handler(Http404)
def not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    return json_refusal(NotFound())


@api.exception_handler(HttpError)
def http_error(request: HttpRequest, error: HttpError) -> HttpResponse:
    if isinstance(error.__cause__, Refusal):  # Ninja puts its own words round a parser's.
        return json_refusal(error.__cause__)
    return refuse(error.status_code, HTTPStatus(error.status_code).name.lower(), error.message)


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    if any(problem["loc"][0] == "file" for problem in error.errors):
        wanted = 'Send the file as the field "file" of a multipart form (curl -F file=@FILE).'
        return refuse(422, "invalid_request", wanted)
    return refuse(422, "invalid_request", wording.explain(error.errors))


@api.exception_handler(RequestDataTooBig)
def too_large(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
    return json_refusal(TooLarge())


@api.exception_handler(RawPostDataException)
def multipart_for_json(request: HttpRequest, error: RawPostDataException) -> HttpResponse:
    return json_refusal(Unreadable("this address takes JSON, and not a multipart form."))


@api.exception_handler(MultiPartParserError)
@api.exception_handler(SuspiciousOperation)
def unreadable(request: HttpRequest, error: Exception) -> HttpResponse:
    return json_refusal(Unreadable(str(error)))
