from collections.abc import Callable

from django.conf import settings
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.i18n import set_language

View = Callable[[HttpRequest], HttpResponse]


def from_any_page_of_ours(view: View) -> View:
    """Each sign-in changes the CSRF token, so an old tab's is wrong, and a visitor may have none.
    The browser's word that the form is one of ours is proof enough for these."""

    @csrf_exempt
    def checked(request: HttpRequest) -> HttpResponse:
        is_from_our_page = request.headers.get("Origin") in settings.CSRF_TRUSTED_ORIGINS
        return view(request) if is_from_our_page else csrf_protect(view)(request)

    return checked


choose_language = from_any_page_of_ours(set_language)


@from_any_page_of_ours
def sign_out(request: HttpRequest) -> HttpResponse:
    # Another tab may have played as a guest since, whose cookie is the only key to their duels.
    if request.method == "POST" and request.user.is_authenticated and not request.user.is_guest:
        logout(request)
    return redirect(settings.LOGOUT_REDIRECT_URL)
