"""Deletes the data of a server whose owner has asked for that, a little at a time."""

import time
from collections.abc import Iterator
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from arcade.discord.models import Membership, Server
from arcade.flows import hosting
from arcade.operations.retention import REST_SECONDS
from duels.heats.models import Night
from duels.models import Duel
from leaderboards.models import Result, ScoreBoard, Standing

BATCH = 200


def delete_servers(seconds: float) -> None:
    """Whatever is left after this long waits for the next sweep."""
    deadline = time.monotonic() + seconds
    for server in Server.objects.filter(is_leaving=True):
        for _ in _delete(server):
            if time.monotonic() > deadline:
                return
            time.sleep(REST_SECONDS)


def _delete(server: Server) -> Iterator[None]:
    nights = Night.objects.filter(channel__server=server)
    for night_id in list(nights.filter(ended_at=None).values_list("pk", flat=True)):
        hosting.end_as_staff(night_id)
    if nights.filter(ended_at=None).exists():  # Its last heat is still being scored.
        return
    channels = server.channels.values_list("pk", flat=True)
    scopes = [f"server/{server.pk}", *(f"channel/{key}" for key in channels)]
    yield from _in_batches(nights, 1)
    for model in (Result, Duel):  # These are their players', and stay on the World's boards.
        played_here = model.objects.filter(channel__server=server)
        while keys := list(played_here.values_list("pk", flat=True)[:BATCH]):
            model.objects.filter(pk__in=keys).update(channel=None)
            yield
    for rows in (
        Standing.objects.filter(board__scope__in=scopes),
        ScoreBoard.objects.filter(scope__in=scopes),
        Membership.objects.filter(channel__server=server),
        *(server.awards.all(), server.acts.all(), server.rulings.all()),
    ):
        yield from _in_batches(rows, BATCH)
    with transaction.atomic():
        was_suspended = Server.objects.filter(pk=server.pk, suspended=True).exists()
        Server.objects.filter(pk=server.pk).delete()
        if was_suspended:  # Leaving lifts no suspension.
            Server.objects.create(pk=server.pk, suspended=True)


def _in_batches(rows: QuerySet[Any], size: int) -> Iterator[None]:
    while keys := list(rows.values_list("pk", flat=True)[:size]):
        rows.model._default_manager.filter(pk__in=keys).delete()
        yield
