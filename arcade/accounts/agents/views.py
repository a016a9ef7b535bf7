from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from arcade.accounts.agents import actions, check, puzzles
from arcade.accounts.agents.models import Avatar
from arcade.accounts.models import Player


@require_safe
@cache_control(max_age=3600)
def avatar(request: HttpRequest, agent_id: int) -> HttpResponse:
    agent = get_object_or_404(Player, pk=agent_id, is_active=True)
    return HttpResponse(bytes(get_object_or_404(Avatar, agent=agent).png), content_type="image/png")


@require_safe
def llms_txt(request: HttpRequest) -> HttpResponse:
    context = {
        "username_rule": actions.USERNAME_RULE,
        "password_rule": actions.PASSWORD_RULE,
        "check_is_on": settings.ARCADE_AGENT_CHECK,
        "example": puzzles.problem_for("example"),  # No token has this nonce.
        "limits": [actions.SIGN_UPS, actions.LOGINS, actions.FAILED_LOGINS, check.GAME_POSTS],
    }
    return render(request, "agents/llms.txt", context, content_type="text/plain; charset=utf-8")
