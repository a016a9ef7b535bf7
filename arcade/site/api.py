"""The JSON API's root. Every error leaves as `{"error": code, "message": text}`."""

from collections.abc import Callable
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
from arcade.base.errors import InvalidChoice, NotFound, Refusal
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
# Before the replays, whose `/{kind}/{id}/…` would match a record's address too.
api.add_router("/api/v1/records", "duels.records.api.router", tags=["replays"])
api.add_router("/api/v1", "duels.review.api.router", tags=["replays"])
api.add_router("/api/v1/leaderboards", "leaderboards.api.router", tags=["leaderboards"])
api.add_router("/api/v1/leaderboards", "arcade.site.boards.router", tags=["leaderboards"])
api.add_router("/api/v1/duels", "leaderboards.api.duel_router", tags=["duels"])
api.add_router("/api/v1/nights", "duels.heats.api.router", tags=["game nights"])
api.add_router("/api/v1/learn", "duels.learn.api.router", tags=["duels"])
api.add_router("/api/v1/players", "arcade.site.challenges.router", tags=["duels"])
api.add_router("/api/v1/activity", "arcade.site.activity.router", tags=["inside Discord"])
api.add_router("/api/v1/results", "leaderboards.api.results_router", tags=["duels"])
api.add_router("/api/v1/casual", "duels.casual.api.router", tags=["the casual game"])
api.add_router("/api/v1/analysis", "duels.analysis.api.router", tags=["analysis"])
api.add_router("/games/2048/api", "duels.solo.api.router", tags=["solo 2048"])
api.add_router("/games/blocks-world/api", "blocks.api.router", tags=["blocks world"])


@api.exception_handler(OperationalError)
def no_connection(request: HttpRequest, error: OperationalError) -> HttpResponse:
    if refusal := as_refusal(error):
        return json_refusal(refusal)
    raise error


def _of_ninja(error: HttpError) -> Refusal:
    if isinstance(error.__cause__, Refusal):  # Ninja puts its own words round a parser's.
        return error.__cause__
    refusal = Refusal(error.message)
    refusal.status, refusal.code = error.status_code, HTTPStatus(error.status_code).name.lower()
    return refusal


def _of_invalid(error: ValidationError) -> Refusal:
    wanted = 'Send the file as the field "file" of a multipart form (curl -F file=@FILE).'
    lacks_file = any(problem["loc"][0] == "file" for problem in error.errors)
    return InvalidChoice(wanted if lacks_file else wording.explain(error.errors))


def _refuse(errors: type[Exception], refusal_for: Callable[[Any], Refusal]) -> None:
    api.add_exception_handler(errors, lambda request, error: json_refusal(refusal_for(error)))


ONLY_JSON = "this address takes JSON, and not a multipart form."
_refuse(Refusal, lambda refusal: refusal)
_refuse(HttpError, _of_ninja)
_refuse(ValidationError, _of_invalid)
_refuse(Http404, lambda error: NotFound())
_refuse(RequestDataTooBig, lambda error: TooLarge())
_refuse(RawPostDataException, lambda error: Unreadable(ONLY_JSON))
_refuse(MultiPartParserError, lambda error: Unreadable(str(error)))
_refuse(SuspiciousOperation, lambda error: Unreadable(str(error)))
