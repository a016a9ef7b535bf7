from arcade.base.errors import NotFound
from arcade.base.sockets.feeds import View
from arcade.base.sockets.topics import PROCESS, publish
from arcade.base.types import Json
from duels.actions.settling import change_notice
from duels.models import Duel, Heat
from duels.viewing import presence
from duels.viewing.field import field_of
from duels.viewing.snapshots import snapshot


class Spectators(View):
    REST_SECONDS = 0.15
    RESYNC_SECONDS = 5

    counted = 0

    def render(self) -> Json | None:
        count = len(self.sockets)
        presence.count_spectators(self.subject, PROCESS, count)
        if count != self.counted:
            self.counted = count
            publish(self.topic, change_notice())
        try:
            duel = Duel.objects.with_players().find(self.subject)
            return {"type": "snapshot", **snapshot(duel, None)}
        except NotFound:  # No longer public.
            return None


class Field(View):
    """Moves announce nothing to a heat, so it looks every other second."""

    REST_SECONDS = 1
    RESYNC_SECONDS = 1

    def render(self) -> Json | None:
        heat = Heat.objects.filter(pk=self.topic.removeprefix("heat.")).first()
        return {"type": "field", **field_of(heat)} if heat else None
