"""The other players, as the rules ask about them. Each question costs one query, when asked."""

from functools import cached_property

from django.db.models.functions import Lower

from blocks.models import Builder, BuilderQuerySet, Sign
from blocks.world.geometry import Point
from blocks.world.turn import Figure, SignText


def figures(builders: BuilderQuerySet) -> list[Figure]:
    rows = builders.values_list("id", "player__name", "x", "y", "z")
    return [Figure(number, name, Point(x, y, z)) for number, name, x, y, z in rows]


class StoredSociety:
    """Implements `blocks.world.turn.Society` for one builder's request."""

    def __init__(self, me: Builder) -> None:
        self.me = me
        self._by_name: dict[str, Figure | None] = {}
        self._names: dict[int, str] = {}

    @cached_property
    def online(self) -> list[Figure]:
        return figures(Builder.objects.online().exclude(pk=self.me.pk or 0))

    @cached_property
    def trusting(self) -> set[int]:
        return set(self.me.trusted_by.values_list("id", flat=True))

    @cached_property
    def trusted(self) -> dict[int, str]:
        return dict(self.me.trusted.values_list("id", "player__name"))

    @cached_property
    def own_signs(self) -> set[Point]:
        return {Point.from_index(i) for i in self.me.signs.values_list("index", flat=True)}

    def named(self, name: str) -> Figure | None:
        if name not in self._by_name:
            found = [figure for figure in self.online if figure.name.lower() == name]
            everyone = Builder.objects.in_good_standing().alias(name=Lower("player__username"))
            self._by_name[name] = next(iter(found or figures(everyone.filter(name=name))), None)
        return self._by_name[name]

    def name_of(self, owner: int) -> str:
        if owner not in self._names:
            names = Builder.objects.filter(pk=owner).values_list("player__name", flat=True)
            self._names[owner] = names.first() or "a deleted player"
        return self._names[owner]

    def signs_at(self, points: list[Point]) -> dict[Point, SignText]:
        signs = Sign.objects.filter(index__in=[point.index for point in points])
        rows = signs.values_list("index", "builder__player__name", "text")
        return {Point.from_index(index): SignText(name, text) for index, name, text in rows}
