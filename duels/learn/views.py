from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import cache_control
from django.views.decorators.csrf import ensure_csrf_cookie

from arcade.accounts.callers import caller_of
from arcade.base.errors import NotFound
from arcade.base.limits import client_address
from duels.game.rules.formats import PEAKS
from duels.learn import path, picture, progress
from duels.names import with_reasons_in_words
from duels.review import deck
from duels.review.views import PICTURES


@ensure_csrf_cookie
def learn_page(request: HttpRequest) -> HttpResponse:
    viewer = caller_of(request)
    steps = path.steps_of(viewer)
    context = {
        "steps": steps,
        "next_step": path.next_of(steps),
        "cards": viewer.cards.count() if viewer else 0,
        "cards_due": deck.due(viewer).count() if viewer else 0,
    }
    return render(request, "learn/path.html", context)


@ensure_csrf_cookie
def lesson_page(request: HttpRequest, name: str) -> HttpResponse:
    lesson, steps = progress.lesson_named(name), path.steps_of(caller_of(request))
    place = [getattr(step, "lesson", None) for step in steps].index(lesson)
    positions = with_reasons_in_words([each.as_json() for each in lesson.positions])
    context = {"lesson": lesson, "positions": positions, "next_step": steps[place + 1]}
    return render(request, "learn/lesson.html", context)


@cache_control(public=True, max_age=86_400)
def summit_picture(request: HttpRequest, goal: int, moves: int) -> HttpResponse:
    """It names nobody and shows no board, so it can be sent anywhere, even from a daily."""
    if goal not in PEAKS or not 0 < moves <= PEAKS[goal].move_cap:
        raise NotFound(_("There is no such picture."))
    PICTURES.spend(client_address(request))
    cheer = _("I made %(goal)s!") % {"goal": goal}
    how = ngettext("My first, in %(count)s move.", "My first, in %(count)s moves.", moves)
    return HttpResponse(picture.draw(goal, cheer, how % {"count": moves}), content_type="image/png")
