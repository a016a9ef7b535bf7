"""The least that a move could cost on this stack: a bare consumer with one small transaction."""

from typing import Any

import django
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.core.management import call_command
from django.db import transaction

django.setup()
call_command("migrate", run_syncdb=True, verbosity=0)

from benchmarks.floor.models import Counter, Entry  # noqa: E402


class Floor(AsyncJsonWebsocketConsumer):
    async def connect(self) -> None:
        self.counter = await database_sync_to_async(Counter.objects.create)()
        await self.accept()

    async def receive_json(self, content: dict[str, Any]) -> None:
        await database_sync_to_async(self.write, thread_sensitive=False)(content)
        await self.send_json({"type": "done"})

    @transaction.atomic
    def write(self, content: dict[str, Any]) -> None:
        Entry.objects.create(counter_id=self.counter.pk, text=content["direction"])
        Counter.objects.filter(pk=self.counter.pk).update(count=content["round"])


application = Floor.as_asgi()
