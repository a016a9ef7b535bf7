import logging
import re
from http import HTTPStatus

from asgiref.sync import async_to_sync, sync_to_async
from csp.constants import SELF, UNSAFE_EVAL, UNSAFE_INLINE
from csp.decorators import csp_update
from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import (
    HttpRequest,
    HttpResponse,
    HttpResponseBadRequest,
    HttpResponseBase,
    HttpResponsePermanentRedirect,
)
from django.urls import is_valid_path
from django.utils.deprecation import MiddlewareMixin
from django.utils.encoding import escape_uri_path, iri_to_uri
from servestatic.middleware import ServeStaticMiddleware

from arcade.base.errors import WrongMethod
from arcade.base.pages import View, as_refusal, refusal_response

logger = logging.getLogger(__name__)


class ExplainUnknownHost(MiddlewareMixin):
    """Django's bare 400 leaves a host who opens the site by its LAN address guessing."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        try:
            request.get_host()
        except DisallowedHost:
            advice = (
                f"This site answers at {settings.ARCADE_ORIGIN}, not at "
                f"{request.headers.get('Host', '')[:100]!r}. To use that address, set "
                "ARCADE_ORIGIN to it, with its scheme and port, and restart."
            )
            logger.warning(advice)
            return HttpResponseBadRequest(advice, content_type="text/plain; charset=utf-8")
        return None


class ExplainRedirectLoop(MiddlewareMixin):
    """A proxy that calls an https request `http` would have it redirected for ever. So the
    redirect is marked, and a marked request that still comes as `http` gets the cure."""

    MARK = "redirected=https"

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if (
            not (settings.SECURE_SSL_REDIRECT and response.status_code == 301)
            or request.is_secure()
        ):
            return response
        query = request.META.get("QUERY_STRING", "")
        if self.MARK not in query:
            response["Location"] += ("&" if query else "?") + self.MARK
            return response
        advice = (
            f"This site answers at {settings.ARCADE_ORIGIN}, but its proxy calls this request "
            "plain http. Have it send X-Forwarded-Proto: https, or no such header."
        )
        logger.warning(advice)
        return HttpResponseBadRequest(advice, content_type="text/plain; charset=utf-8")


def serve_static_files(get_response: View) -> View:
    """ServeStatic is asynchronous, so only its own requests are taken to the event loop for it."""
    serve = async_to_sync(ServeStaticMiddleware(sync_to_async(get_response)))

    def middleware(request: HttpRequest) -> HttpResponseBase:
        return (serve if request.path.startswith("/static/") else get_response)(request)

    return middleware


def loosen_policy_for_admin(get_response: View) -> View:
    """The admin's theme evaluates expressions and has inline styles. Inline scripts stay off."""
    admin_response = csp_update(
        {"script-src": [SELF, UNSAFE_EVAL], "style-src": [SELF, UNSAFE_INLINE]}
    )(get_response)

    def middleware(request: HttpRequest) -> HttpResponseBase:
        return (admin_response if request.path.startswith("/admin/") else get_response)(request)

    return middleware


class ForgiveTypedAddresses(MiddlewareMixin):
    """A phone types capitals, and a chat takes the end of a sentence into a link. Every page's
    path is in lower case, and ends in none of these marks."""

    MARKS = ".,;:!?)]>*'\"` \xa0…»”’。，！？）"
    # It is bounded, so that a long run of marks in the middle cannot make the search slow.
    ENDING_OF_A_QUERY = re.compile(f"({'|'.join(map(re.escape, map(iri_to_uri, MARKS)))}){{1,5}}$")
    NEVER_TYPED = re.compile("/api/|^/admin/")

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        path = request.path_info.lower().rstrip(self.MARKS + "/") or "/"
        asked = request.META.get("QUERY_STRING", "")
        query = self.ENDING_OF_A_QUERY.sub("", asked)
        if (path, query) == (request.path_info, asked):
            return None
        if self.NEVER_TYPED.search(path) or not is_valid_path(path):
            return None
        address = escape_uri_path(path) + (f"?{query}" if query else "")
        return HttpResponsePermanentRedirect(address, preserve_request=True)


class StoreNothing(MiddlewareMixin):
    """Every page names its viewer, and what is public today may be hidden tomorrow. So neither a
    proxy nor the Back button may keep a reply, unless its view says otherwise."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.headers.setdefault("Cache-Control", "no-store")
        return response


class KeepNewerSession(MiddlewareMixin):
    """Signing in replaces a session's key. Django would have a page's request that was already on
    its way with the old key delete the cookie, and so sign that player out again."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        cookie = response.cookies.get(settings.SESSION_COOKIE_NAME)
        if request.method == "GET" and cookie and not cookie.value:
            del response.cookies[cookie.key]
        return response


class RefusalPages(MiddlewareMixin):
    # Being last, this keeps the whole chain in one thread, as every view is synchronous.
    async_capable = False

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        refusal = as_refusal(error)
        return refusal_response(request, refusal) if refusal else None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code == HTTPStatus.UNAUTHORIZED:  # HTTP, and so MCP, requires this.
            response.headers.setdefault("WWW-Authenticate", 'Bearer realm="Tile Arcade"')
        if response.status_code != WrongMethod.status:
            return response
        refusal = refusal_response(request, WrongMethod(f"This address takes {response['Allow']}."))
        refusal["Allow"] = response["Allow"]
        return refusal
