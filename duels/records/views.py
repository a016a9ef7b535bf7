from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from arcade.accounts.callers import caller_of
from duels.casual.views import replay_page
from duels.records import importing
from duels.solo.models import Game


@require_safe
def imported_game(request: HttpRequest, link: UUID) -> HttpResponse:
    game = get_object_or_404(Game.objects.linked().defer("verse_file"), link=link)
    return replay_page(request, game)


@require_POST
def remove(request: HttpRequest, link: UUID) -> HttpResponse:
    importing.remove(caller_of(request), link)
    messages.success(request, _("The game has been deleted."))
    return redirect("/players/me")
