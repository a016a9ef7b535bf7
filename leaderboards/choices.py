"""Which board a query string asks for, on the page and in the API alike."""

from typing import Annotated, Literal, TypeVar

from django.http import HttpRequest
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from ninja import Field, Schema
from pydantic import ValidationError

from arcade.accounts.models import Player
from arcade.base.errors import InvalidChoice, NotFound
from arcade.base.ranking import Leaderboard
from duels.actions.starting import DEFAULT_LEVEL
from duels.game.record.manifest import LEVELS
from duels.game.rules.formats import FULL_LENGTH, SPRINT_LENGTH
from duels.models import Ladder
from duels.schemas import Tidy
from leaderboards.models import Partition
from leaderboards.ratings import boards as rating_boards
from leaderboards.scores import reading

LARGEST_KEY = 2**62

Period = Annotated[
    str,
    Field(
        pattern=r"^(all|month|week|[0-9]{4}-(0[1-9]|1[0-2]|[wW][0-5][0-9]))$",
        description="`all`, `month`, `week`, or a past one: `2026-12`, `2026-W53`.",
    ),
    Tidy,
]
Start = Annotated[
    int | None, Field(ge=-LARGEST_KEY, le=LARGEST_KEY, description="A page's `next`.")
]
WorldOrServer = Annotated[str, Field(pattern=r"^(world|server/[0-9]{1,20})$")]


class Choice(Schema):
    level: Annotated[str | None, Tidy] = Field(None, description="By default, the last played.")
    moves: int = Field(0, description="256 for sprints. By default, 2048.")
    period: Period = "all"
    partition: int | None = Field(None, ge=1, le=LARGEST_KEY, description="An older partition.")
    start: Start = None

    def resolve(self, ladder: Ladder, scope: str) -> Partition | None:
        """Find the partition, and fill in the level and length that it stands for."""
        if self.partition:
            older = Partition.objects.filter(pk=self.partition, ladder=ladder).first()
            if older is None:
                raise NotFound(_("There is no such leaderboard."))
            self.level, self.moves = older.level, older.move_cap
            return older
        if self.moves not in (0, FULL_LENGTH, SPRINT_LENGTH):
            raise InvalidChoice(f"Duels are {FULL_LENGTH} or {SPRINT_LENGTH} moves long.")
        if self.level and self.level not in (levels := LEVELS[reading.OPPONENTS[ladder]]):
            raise InvalidChoice(f"This board's levels are {', '.join(levels)}.")
        if not (self.level and self.moves) and (
            latest := reading.liveliest(ladder, scope, self.level, self.moves)
        ):
            self.level, self.moves = latest.level, latest.move_cap
            return latest
        self.level, self.moves = self.level or DEFAULT_LEVEL, self.moves or FULL_LENGTH
        return reading.current_partition(ladder, self.level, self.moves)

    def query(self, ladder: Ladder, scope: str, *, keeps_partition: bool = False) -> str:
        """For a link to the same board elsewhere, once resolved. Left to their defaults, the
        level and length would become those last played there."""
        terms = {
            "ladder": ladder.value,
            "scope": scope,
            "level": self.level in LEVELS[reading.OPPONENTS[ladder]] and self.level,
            "moves": self.moves,
            "period": self.period,
            "partition": keeps_partition and self.partition,
        }
        return urlencode({name: value for name, value in terms.items() if value})


class EndlessChoice(Schema):
    scope: WorldOrServer = "world"
    period: Period = "all"
    start: Start = None

    def read(self, viewer: Player | None) -> Leaderboard[reading.Row]:
        """A server's is for its members, as its ratings are. It takes no launch."""
        reading.check_scope(self.scope, viewer, rating_boards.scopes_for(viewer))
        partition = reading.current_partition(Ladder.ENDLESS)
        return reading.read_page(
            partition, self.scope, self.period, viewer=viewer, start=self.start
        )


class RatingsChoice(Schema):
    pool: Annotated[Literal["people", "agents"], Tidy] = "people"
    scope: WorldOrServer = "world"
    start: Start = None

    def read(self, viewer: Player | None) -> rating_boards.Page:
        reading.check_scope(self.scope, viewer, rating_boards.scopes_for(viewer))
        return rating_boards.read_page(self.pool, self.scope, viewer=viewer, start=self.start)


Chosen = TypeVar("Chosen", Choice, EndlessChoice, RatingsChoice)


def read_choice(request: HttpRequest, kind: type[Chosen]) -> Chosen:
    try:
        return kind.model_validate({name: value for name, value in request.GET.items() if value})
    except ValidationError:
        raise NotFound(_("There is no such leaderboard.")) from None
