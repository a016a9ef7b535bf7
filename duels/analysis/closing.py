"""When the engine will not advise a player. It goes by who is calling, so a signed-out window gets
round it: it keeps help from being one tap away, and proves nothing about a result."""

from collections.abc import Iterator

from django.db.models import Q
from django.utils.translation import gettext_lazy

from arcade.accounts.models import Player
from arcade.base.errors import Forbidden
from duels.game.rules.board import Cells, Direction, slide
from duels.game.rules.match import Source
from duels.models import Duel, DuelKind

UNDER_WAY = {
    DuelKind.PAIRED: (
        "rated_race",
        gettext_lazy("The analysis board is closed while your rated race is under way."),
    ),
    DuelKind.DAILY: (
        "daily",
        gettext_lazy("The analysis board is closed while your daily is under way."),
    ),
    DuelKind.NIGHT: (
        "heat",
        gettext_lazy("The analysis board is closed while your game night's race is under way."),
    ),
    DuelKind.ENDLESS: (
        "counted_game",
        gettext_lazy("This position is from your counted game, which is still under way."),
    ),
}
# A recording's seat names its player too, who is not there.
IS_PLAYED = Q(ending="", source__in=[Source.PERSON, Source.AGENT])


class Closed(Forbidden):
    code = "analysis_closed"

    def __init__(self, duel: Duel) -> None:
        under_way, message = UNDER_WAY[duel.kind]
        super().__init__(message, under_way=under_way, url=duel.get_absolute_url())


def check(player: Player | None, cells: Cells | None = None) -> None:
    """Without `cells`, only whether the board is closed to them altogether."""
    if player is None:
        return
    own = Duel.objects.unfinished_of(player, IS_PLAYED).filter(kind__in=UNDER_WAY)
    for duel in own.order_by("-played_at"):
        if duel.kind == DuelKind.DAILY and not duel.ladder:
            continue  # A practice run counts for nothing.
        if not duel.is_endless or (cells and _is_same(cells, duel.match.seats[0].board.cells)):
            raise Closed(duel)


def _is_same(asked: Cells, played: Cells) -> bool:
    """Turned or mirrored, and before or just after a slide."""
    same = {played, *(slide(played, direction).cells for direction in Direction)}
    return not same.isdisjoint(_symmetries(asked))


def _symmetries(cells: Cells) -> Iterator[Cells]:
    for _ in range(4):
        cells = tuple(cells[4 * (cell % 4) + cell // 4] for cell in range(16))  # Transposed,
        yield cells
        cells = tuple(cells[cell ^ 3] for cell in range(16))  # and mirrored: a quarter turn.
        yield cells
