import json

from arcade.base.audience import Audience
from arcade.base.errors import NotFound
from arcade.base.live import broadcast
from arcade.base.relay import PROCESS
from duels.actions.settling import change_notice, group_of
from duels.models import Duel
from duels.viewing import presence
from duels.viewing.snapshots import snapshot


class Spectators(Audience):
    FRAME_SECONDS = 0.15
    RESYNC_SECONDS = 5

    group_of = staticmethod(group_of)

    def render(self, count: int) -> str | None:
        presence.count_spectators(self.subject, PROCESS, count)
        try:
            duel = Duel.objects.with_players().find(self.subject)
            return json.dumps({"type": "snapshot", **snapshot(duel, None)})
        except NotFound:  # No longer public.
            return None

    def recounted(self) -> None:
        broadcast(self.group, change_notice())
