from django.conf import settings
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.csrf import csrf_exempt, csrf_protect


@csrf_exempt
def sign_out(request: HttpRequest) -> HttpResponse:
    """Each sign-in changes the CSRF token, so an old tab's is wrong. The browser's word that the
    form is one of ours is proof enough for this."""
    is_from_our_page = request.headers.get("Origin") in settings.CSRF_TRUSTED_ORIGINS
    return _sign_out(request) if is_from_our_page else csrf_protect(_sign_out)(request)


def _sign_out(request: HttpRequest) -> HttpResponse:
    # Another tab may have played as a guest since, whose cookie is the only key to their duels.
    if request.method == "POST" and request.user.is_authenticated and not request.user.is_guest:
        logout(request)
    return redirect(settings.LOGOUT_REDIRECT_URL)
