"""Guests: browsers that play without signing in."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.contrib.auth import login
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from arcade.accounts.callers import SESSION_BACKEND, caller_of
from arcade.accounts.models import Player
from arcade.base.english import english
from arcade.base.limits import Limit, client_address

NEW_GUESTS = Limit(english("new guests from one address"), 300, 3600)
NOTED_FOR = timedelta(hours=1)


def note_activity(player: Player) -> None:
    """Retention and the admin go by it. They count days, so write seldom."""
    if (now := timezone.now()) - player.last_played_at > NOTED_FOR:
        Player.objects.filter(pk=player.pk).update(last_played_at=now)


@contextmanager
def player_or_new_guest(request: HttpRequest) -> Iterator[Player]:
    """A new guest is kept only if what they came to do succeeds."""
    if player := caller_of(request):
        if request.user.is_authenticated:
            _renew_session(request)
        note_activity(player)
        yield player
        return
    NEW_GUESTS.check(client_address(request))
    with transaction.atomic():
        tag = secrets.token_hex(12)
        guest = Player(username=f"guest:{tag}", name=_("Guest %(tag)s") % {"tag": tag[:4].upper()})
        guest.kind = Player.Kind.GUEST
        guest.set_unusable_password()
        guest.save()
        yield guest
        NEW_GUESTS.spend(client_address(request))
        # `login` replaces the CSRF token, which programs keep using. A guest gains no privilege.
        csrf_secret = request.META.get("CSRF_COOKIE")
        login(request, guest, SESSION_BACKEND)
        request.META["CSRF_COOKIE"] = csrf_secret or request.META["CSRF_COOKIE"]


def _renew_session(request: HttpRequest) -> None:
    """Its cookie is a guest's only key to their duels. Once a day is enough."""
    if request.session.get("renewed_on") != (today := str(timezone.now().date())):
        request.session["renewed_on"] = today
