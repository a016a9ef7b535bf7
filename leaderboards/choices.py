"""Which board a query string asks for, on the page and in the API alike."""

from typing import Annotated, Literal

from ninja import Field, Schema

from arcade.errors import NotFound
from duels.errors import InvalidChoice
from duels.game.manifest import FULL_LENGTH, LEVELS, SPRINT_LENGTH
from duels.models import Ladder
from duels.schemas import Tidy
from leaderboards import reading
from leaderboards.models import Partition

LARGEST_KEY = 2**62


class Choice(Schema):
    level: Annotated[str | None, Tidy] = Field(None, description="By default, the last played.")
    moves: int = Field(FULL_LENGTH, description="2048, or 256 for sprints.")
    period: Annotated[Literal["all", "month", "week"], Tidy] = "all"
    partition: int | None = Field(None, ge=1, le=LARGEST_KEY, description="An older partition.")
    start: int | None = Field(None, ge=-LARGEST_KEY, le=LARGEST_KEY, description="A page's `next`.")

    def resolve(self, ladder: Ladder, scope: str) -> Partition | None:
        """Find the partition, and fill in the level and length that it stands for."""
        if self.partition:
            older = Partition.objects.filter(pk=self.partition, ladder=ladder).first()
            if older is None:
                raise NotFound("There is no such board.")
            self.level, self.moves = older.level, older.move_cap
            return older
        if self.moves not in (FULL_LENGTH, SPRINT_LENGTH):
            raise InvalidChoice(f"Duels are {FULL_LENGTH} or {SPRINT_LENGTH} moves long.")
        self.level = self.level or reading.liveliest_level(ladder, self.moves, scope)
        if self.level not in (levels := LEVELS[reading.OPPONENTS[ladder]]):
            raise InvalidChoice(f"This board's levels are {', '.join(levels)}.")
        return reading.current_partition(ladder, self.level, self.moves)
