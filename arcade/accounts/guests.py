"""Guests: browsers that play without signing in."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import cast

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.dispatch import Signal
from django.http import HttpRequest
from django.utils import timezone

from arcade.accounts.callers import caller_of
from arcade.accounts.models import Player
from arcade.accounts.sessions import SessionStore
from arcade.base.limits import Limit, client_address

NEW_GUESTS = Limit("new guests from one address", 300, 3600)
NOTED_FOR = timedelta(hours=1)

guest_signed_in = Signal()  # With `guest`, and the `player` that they turned out to be.


def note_activity(player: Player) -> None:
    """So that retention does not take a guest for idle. It counts days, so write seldom."""
    if player.is_guest and (now := timezone.now()) - player.last_played_at > NOTED_FOR:
        Player.objects.filter(pk=player.pk).update(last_played_at=now)


@contextmanager
def player_or_new_guest(request: HttpRequest) -> Iterator[Player]:
    """A new guest is kept only if what they came to do succeeds."""
    session = cast(SessionStore, request.session)
    if player := caller_of(request):
        if request.user.is_authenticated:
            session.renew()
        note_activity(player)
        yield player
        return
    NEW_GUESTS.check(client_address(request))
    with transaction.atomic():
        tag = secrets.token_hex(12)
        guest = Player(username=f"guest:{tag}", name=f"Guest {tag[:4].upper()}")
        guest.kind, guest.is_new = Player.Kind.GUEST, True
        # As `set_unusable_password` does, but that asks the system for each letter in turn.
        guest.password = UNUSABLE_PASSWORD_PREFIX + secrets.token_hex(20)
        guest.save()
        yield guest
        NEW_GUESTS.spend(client_address(request))
        session.begin_for(guest)
    request.user = guest
