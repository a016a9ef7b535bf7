"""Django's sessions in the database, made and read with fewer queries."""

import secrets
from collections.abc import Collection
from typing import Any

from django.contrib.auth import BACKEND_SESSION_KEY, HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from arcade.accounts.models import Player

SESSION_BACKEND = "django.contrib.auth.backends.ModelBackend"
RENEWED_ON = "renewed_on"


class SessionStore(db.SessionStore):
    begun_with: dict[str, str] | None = None

    def begin_for(self, guest: Player) -> None:
        """In the caller's transaction. `login` would write three times, and replace a CSRF token
        that is still good: a guest gains no privilege."""
        self.flush()
        self[SESSION_KEY] = str(guest.pk)
        self[BACKEND_SESSION_KEY] = SESSION_BACKEND
        self[HASH_SESSION_KEY] = guest.get_session_auth_hash()
        self.renew()
        self.begun_with = dict(self.items())
        self.create_model_instance(self.begun_with).save(force_insert=True)

    def renew(self) -> None:
        """Its cookie is a guest's only key to their duels. Once a day is enough."""
        if self.get(RENEWED_ON) != (today := str(timezone.now().date())):
            self[RENEWED_ON] = today

    def save(self, must_create: bool = False) -> None:
        if self.begun_with is None or must_create or dict(self.items()) != self.begun_with:
            super().save(must_create)

    def load(self) -> dict[str, Any]:
        """In plain SQL, since nearly every request begins with it."""
        sql = "SELECT * FROM django_session WHERE session_key = %s"
        is_plausible = (self.session_key or "").isalnum()
        for session in Session.objects.raw(sql, [self.session_key]) if is_plausible else ():
            if session.expire_date > timezone.now():
                return self.decode(session.session_data)
        self._session_key = None
        return {}

    def _get_new_session_key(self) -> str:
        return secrets.token_hex(20)  # Too long to need Django's look for a duplicate.


def signed_in_by(keys: Collection[str]) -> dict[str, Player]:
    """The sessions that are plainly good, in two queries. Ask Django about any other."""
    live = Session.objects.filter(pk__in=keys, expire_date__gt=timezone.now())
    decoded = {session.pk: session.get_decoded() for session in live}
    claims = {
        key: (int(data[SESSION_KEY]), data.get(HASH_SESSION_KEY, ""))
        for key, data in decoded.items()
        if data.get(BACKEND_SESSION_KEY) == SESSION_BACKEND
    }
    players = Player.objects.filter(is_active=True).in_bulk([pk for pk, _ in claims.values()])
    return {
        key: players[pk]
        for key, (pk, proof) in claims.items()
        if pk in players and constant_time_compare(proof, players[pk].get_session_auth_hash())
    }
