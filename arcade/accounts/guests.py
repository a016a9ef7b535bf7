"""Guests: browsers that play without signing in."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth import login
from django.db import transaction
from django.dispatch import Signal
from django.http import HttpRequest

from arcade.accounts.callers import caller_of
from arcade.accounts.models import Player
from arcade.base.limits import Limit, client_address

NEW_GUESTS = Limit("new guests from one address", 300, 3600)
SESSION_BACKEND = "django.contrib.auth.backends.ModelBackend"

guest_signed_in = Signal()  # With `guest`, and the `player` that they turned out to be.


@contextmanager
def player_or_new_guest(request: HttpRequest) -> Iterator[Player]:
    """A new guest is kept only if what they came to do succeeds."""
    if player := caller_of(request):
        if request.user.is_authenticated:
            request.session.modified = True  # Renews the cookie, a guest's only key to their duels.
        yield player
        return
    NEW_GUESTS.check(client_address(request))
    with transaction.atomic():
        tag = secrets.token_hex(12)
        guest = Player(username=f"guest:{tag}", name=f"Guest {tag[:4].upper()}")
        guest.kind = Player.Kind.GUEST
        guest.set_unusable_password()
        guest.save()
        yield guest
        NEW_GUESTS.spend(client_address(request))
    # A guest gains no privilege, so the CSRF token that the caller holds may stay good.
    csrf_secret = request.META.get("CSRF_COOKIE")
    login(request, guest, SESSION_BACKEND)
    if csrf_secret:
        request.META["CSRF_COOKIE"] = csrf_secret
