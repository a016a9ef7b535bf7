"""What every page shares: its context, and the pages that say no."""

from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from arcade.errors import Forbidden, NotFound, Refusal


class ServerError(Refusal):
    status = 500
    code = "server_error"
    message = "Something broke on our side. Nothing that was already saved is lost. Try again."


def site_context(request: HttpRequest) -> dict[str, Any]:
    return {
        "origin": settings.ARCADE_ORIGIN,
        "discord_sign_in": bool(settings.DISCORD_CLIENT_ID and settings.DISCORD_CLIENT_SECRET),
    }


def json_refusal(refusal: Refusal) -> HttpResponse:
    response = JsonResponse(refusal.as_json(), status=refusal.status)
    if wait := refusal.details.get("retry_after"):
        response["Retry-After"] = wait
    return response


def refusal_response(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if "/api/" in request.path:
        return json_refusal(refusal)
    context = {"refusal": refusal, "title": HTTPStatus(refusal.status).phrase}
    if refusal.status >= 500:  # Without the request, the page asks nothing of the database.
        return HttpResponse(render_to_string("arcade/refusal.html", context), status=refusal.status)
    return render(request, "arcade/refusal.html", context, status=refusal.status)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal_response(request, NotFound())


def server_error(request: HttpRequest) -> HttpResponse:
    return refusal_response(request, ServerError())


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = (
        "This form has gone stale, or cookies are blocked: reload the page and try again. "
        f"If you host this site, check that ARCADE_ORIGIN ({settings.ARCADE_ORIGIN}) is the "
        "address in the browser."
    )
    return refusal_response(request, Forbidden(advice))
