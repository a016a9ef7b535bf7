from asgiref.sync import async_to_sync
from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.views.decorators.csrf import csrf_exempt

from arcade.accounts.agents.auth import agent_of
from arcade.base.bodies import TooLarge
from arcade.base.errors import Forbidden, Refusal
from arcade.base.pages import json_refusal


class ForeignOrigin(Forbidden):
    code = "foreign_origin"
    message = "Pages of other sites may not call this address. Send no Origin header."


@csrf_exempt  # Only a token lets anyone in.
def mcp(request: HttpRequest) -> HttpResponse:
    """A plain view, so that hosts, bans and database connections are dealt with as anywhere."""
    origin = request.headers.get("Origin")
    if origin and origin not in settings.CSRF_TRUSTED_ORIGINS:
        return json_refusal(ForeignOrigin())
    if request.method != "POST":
        return HttpResponseNotAllowed(["POST"])
    try:
        agent, body = agent_of(request), request.body
    except RequestDataTooBig:
        return json_refusal(TooLarge())
    except Refusal as refusal:
        return json_refusal(refusal)

    from arcade.site.mcp import server

    return async_to_sync(server.exchange)(request, body, agent)
