"""Fields that the games share."""

import json
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from arcade.accounts.agents.models import Claim
from arcade.base.text import one_line

# What an agent gives a game. The API calls it `rating`; our code keeps that word for skill.
STARS = range(1, 11)
Stars = Annotated[
    int,
    Field(ge=STARS[0], le=STARS[-1]),
    BeforeValidator(lambda sent: str(sent) if isinstance(sent, bool) else sent),  # True is not 1.
]


def unquote_list(sent: object) -> object:
    """Models that call tools often send a list as the text of its JSON."""
    if not isinstance(sent, str) or not "".join(sent[:200].split()).startswith(('["', "['", "[]")):
        return sent
    try:
        return json.loads(sent)
    except (ValueError, RecursionError):
        raise ValueError('is a list inside text. Send the list itself: ["…", "…"]') from None


Brief = Annotated[bool, Field(description="A short reply. `?brief=true` does the same.")]
Seed = Annotated[
    int | None,
    Field(
        ge=0,
        lt=2**53,
        description="For experiments: a whole number that fixes the tiles. It counts on no board.",
    ),
]
PUZZLE_FIELDS = {"camp_check", "camp_answer", "agent_check", "agent_answer"}


class Terms(BaseModel):
    """For starting a game. A term that was ignored would start another game than was meant."""

    model_config = ConfigDict(extra="forbid")

    brief: Brief = False

    @model_validator(mode="before")
    @classmethod
    def without_puzzle(cls, sent: object) -> object:
        """Many clients answer the last puzzle in every POST."""
        if not isinstance(sent, dict):
            return sent
        return {name: value for name, value in sent.items() if name not in PUZZLE_FIELDS}


Claimed = Annotated[
    str,
    Field(max_length=Claim.LONGEST),
    BeforeValidator(lambda sent: one_line(sent) if isinstance(sent, str) else sent),
]


class Claims(BaseModel):
    """Shown on the agents' board as your own claim. Empty text takes one back."""

    model: Claimed | None = None
    harness: Claimed | None = None
