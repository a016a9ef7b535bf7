"""Tells a browser that the account whose games it holds has been erased, so that it forgets them.

The site keeps no list of erased accounts, so only the browser's session can tell this from a lost
cookie or a restored backup. After those its copy may be the only one, and so may that of an idle
guest, whom retention deletes.
"""

from django.contrib import messages
from django.contrib.auth import SESSION_KEY
from django.http import HttpRequest
from django.utils.translation import gettext_lazy

from arcade.accounts.models import Player
from arcade.base.errors import Refusal

ACCOUNT, IS_ERASED = "holds_games_of", "holds_erased_games"


class Erased(Refusal):
    status = 410
    code = "erased"
    message = gettext_lazy("The account that was signed in here has been deleted, with its games.")


def note(request: HttpRequest) -> None:
    """Records in the session whose games the browser holds, or that their account has gone. Call
    it before a sign-in, since Django would empty a session that names another account."""
    session = request.session
    if request.user.is_authenticated:
        if request.user.is_person:
            session.setdefault(ACCOUNT, request.user.pk)
    elif ACCOUNT in session and not Player.objects.filter(pk=session[ACCOUNT]).exists():
        del session[ACCOUNT], session[SESSION_KEY]
        session[IS_ERASED] = True


def tell(request: HttpRequest) -> None:
    """Refuses one request after the erasure. The page then reloads, and shows the message."""
    note(request)
    if request.session.pop(IS_ERASED, False):
        messages.info(request, Erased.message)
        raise Erased
