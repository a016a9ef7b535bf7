from asgiref.sync import async_to_sync
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from arcade.accounts.agents.auth import agent_of
from arcade.base.bodies import TooLarge
from arcade.base.errors import Refusal
from arcade.base.pages import json_refusal


@csrf_exempt  # Only a token lets anyone in.
@require_POST
def mcp(request: HttpRequest) -> HttpResponse:
    """A plain view, so that hosts, bans and database connections are dealt with as anywhere."""
    try:
        agent, body = agent_of(request), request.body
    except RequestDataTooBig:
        return json_refusal(TooLarge())
    except Refusal as refusal:
        return json_refusal(refusal)

    from arcade.site.mcp import server

    return async_to_sync(server.exchange)(request, body, agent)
