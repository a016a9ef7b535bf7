"""What every page shares: its context, and the pages that say no."""

import sys
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string
from django.urls import Resolver404, is_valid_path
from django.utils.translation import gettext_lazy
from psycopg_pool import PoolTimeout

from arcade.base import languages
from arcade.base.errors import Forbidden, NotFound, Refusal, WrongMethod

View = Callable[[HttpRequest], HttpResponseBase]


class ServerError(Refusal):
    status = 500
    code = "server_error"
    title = gettext_lazy("Something broke")
    message = gettext_lazy(
        "Something broke on our side. Nothing that was already saved is lost. Try again."
    )


class Overloaded(Refusal):
    status = 503
    code = "overloaded"
    title = gettext_lazy("A little busy")
    message = gettext_lazy("The site is too busy to answer just now. Try again in a moment.")


class StaleForm(Forbidden):
    code = "csrf_failed"
    title = gettext_lazy("That did not work")
    message = gettext_lazy(
        "That page was out of date, so nothing was done. Reload it, and try again. "
        "If this keeps happening, allow cookies for this site."
    )

    def __init__(self, request: HttpRequest) -> None:
        """A player, a host and a program's author are each told only what they can mend."""
        origin, advice = request.headers.get("Origin"), None
        if _wants_json(request) and "X-CSRFToken" not in request.headers:  # Our scripts send it.
            advice = "Send the csrftoken cookie as X-CSRFToken, or an agent's Bearer token."
        elif origin and origin not in settings.CSRF_TRUSTED_ORIGINS:
            advice = (
                f"This site answers at {settings.ARCADE_ORIGIN}, so open it there. If you host it "
                "and that is wrong, set ARCADE_ORIGIN to the address in the browser."
            )
        super().__init__(advice)


def _wants_json(request: HttpRequest) -> bool:
    return "/api/" in request.path or "respond-async" in request.headers.get("Prefer", "")


def json_refusal(refusal: Refusal) -> HttpResponse:
    return JsonResponse(refusal.as_json(), status=refusal.status, headers=refusal.headers)


def refusal_response(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if _wants_json(request):
        return json_refusal(refusal)
    if isinstance(refusal, WrongMethod) and "text/html" in request.headers.get("Accept", ""):
        refusal = WrongMethod(gettext_lazy("This address is not a page that can be opened."))
    context = {"refusal": refusal, **languages.for_a_page()}
    # Without the request, the page asks nothing of a database that may be the trouble.
    page = render_to_string(
        "arcade/refusal.html", context, request if refusal.status < 500 else None
    )
    return HttpResponse(page, status=refusal.status, headers=refusal.headers)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The API's addresses may end in a slash too. They are answered here, and not redirected as
    a page's are, since many clients will not repeat a POST."""
    bare = request.path_info.rstrip("/")
    if isinstance(exception, Resolver404) and "/api/" in bare and (match := is_valid_path(bare)):
        return match.func(request, *match.args, **match.kwargs)
    return refusal_response(request, NotFound())


def server_error(request: HttpRequest) -> HttpResponse:
    return refusal_response(request, as_refusal(sys.exception()) or ServerError())


def as_refusal(error: BaseException | None) -> Refusal | None:
    """Django gives psycopg's errors as the causes of its own."""
    if error and isinstance(error.__cause__, PoolTimeout):
        return Overloaded(retry_after=1)
    return error if isinstance(error, Refusal) else None


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return refusal_response(request, StaleForm(request))
