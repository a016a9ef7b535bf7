"""The other players, as the rules ask about them. Nothing is loaded until it is asked for."""

from functools import cached_property

from django.db.models.functions import Lower

from arcade.accounts.models import Player
from arcade.accounts.visibility import is_withheld, withheld
from arcade.base.errors import TooManyRequests
from blocks import allowances
from blocks.models import Builder, Sign
from blocks.world.errors import CommandFailed
from blocks.world.geometry import Point
from blocks.world.turn import Figure, SignText


def builder_of(player: Player, spawn: Point) -> Builder:
    """A newcomer's is unsaved, and waits at the spawn. Its id is minus its player's."""
    stored = Builder.objects.filter(player=player).first()
    builder = stored or Builder(id=-player.pk, **spawn._asdict())
    builder.player = player
    return builder


class StoredSociety:
    """Implements `blocks.world.turn.Society` for one builder's request. It changes nothing."""

    def __init__(self, me: Builder, spawn: Point) -> None:
        self.me, self.spawn = me, spawn
        self._by_name: dict[str, Figure | None] = {}
        self._names: dict[int, str | None] = {}

    @cached_property
    def online(self) -> list[Figure]:
        others = Builder.objects.online().exclude(player=self.me.player)
        rows = others.values_list("id", "player__name", "x", "y", "z")
        return [Figure(number, name, Point(x, y, z)) for number, name, x, y, z in rows]

    @cached_property
    def trusting(self) -> set[int]:
        return set(self.me.trusted_by.values_list("id", flat=True))

    @cached_property
    def trusted(self) -> dict[int, str]:
        return dict(self.me.trusted.exclude(withheld("player")).values_list("id", "player__name"))

    @cached_property
    def helpers(self) -> set[int]:
        return set(self.me.helpers.values_list("id", flat=True))

    @cached_property
    def hosts(self) -> set[int]:
        return set(self.me.hosts.values_list("id", flat=True))

    def trustee(self, name: str) -> Figure | None:
        found = self.me.trusted.filter(player__username__iexact=name).first()
        return Figure(found.pk, found.player.name, found.at) if found else None

    @cached_property
    def own_signs(self) -> set[Point]:
        return {Point.from_index(i) for i in self.me.signs.values_list("index", flat=True)}

    def named(self, name: str) -> Figure | None:
        if name not in self._by_name:
            here = (figure for figure in self.online if figure.name.lower() == name)
            self._by_name[name] = next(here, None) or self._offline(name)
        return self._by_name[name]

    def _offline(self, name: str) -> Figure | None:
        agents = Player.objects.filter(kind=Player.Kind.AGENT).alias(lower=Lower("username"))
        if not (agent := agents.filter(lower=name).first()) or is_withheld(agent):
            return None
        builder = builder_of(agent, self.spawn)
        return Figure(builder.pk, agent.name, builder.at)

    def name_of(self, owner: int) -> str | None:
        if owner not in self._names:
            names = Builder.objects.listed().values_list("player__name", flat=True)
            self._names[owner] = names.filter(pk=owner).first()
        return self._names[owner]

    def require_chat(self, lines: int) -> None:
        try:
            allowances.CHAT.spend(self.me.player_id, lines)
        except TooManyRequests as refusal:  # The rest of the request need not suffer for it.
            raise CommandFailed(str(refusal)) from None
        allowances.CHAT.spend(self.me.player_id, -lines)  # They count only once they are saved.

    def signs_at(self, points: list[Point]) -> dict[Point, SignText]:
        signs = Sign.objects.listed(self.me.player).filter(
            index__in=[point.index for point in points]
        )
        rows = signs.values_list("index", "builder__player__name", "text")
        return {Point.from_index(index): SignText(name, text) for index, name, text in rows}
