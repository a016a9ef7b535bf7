"""Deletes the data of a server whose owner has asked for that, a little at a time."""

import time
from collections.abc import Iterator

from django.db import transaction

from arcade.accounts.personal_data import DECLARED
from arcade.discord.models import Server
from arcade.flows import organising
from arcade.operations.retention import REST_SECONDS
from duels.heats.models import Night


def delete_servers(seconds: float) -> None:
    """Whatever is left after this long waits for the next sweep."""
    deadline = time.monotonic() + seconds
    for server in Server.objects.filter(is_leaving=True):
        for _ in _delete(server):
            if time.monotonic() > deadline:
                return
            time.sleep(REST_SECONDS)


def _delete(server: Server) -> Iterator[object]:
    nights = Night.objects.filter(channel__server=server)
    for night_id in list(nights.filter(ended_at=None).values_list("pk", flat=True)):
        organising.end_as_staff(night_id)
    if nights.filter(ended_at=None).exists():  # Its last heat is still being scored.
        return
    for declared in DECLARED:
        yield from declared.leaving(server.pk) if declared.leaving else ()
    with transaction.atomic():
        was_suspended = Server.objects.filter(pk=server.pk, suspended=True).exists()
        Server.objects.filter(pk=server.pk).delete()
        if was_suspended:  # Leaving lifts no suspension.
            Server.objects.create(pk=server.pk, suspended=True)
