"""Fields that the games share."""

import json
from typing import Annotated

from pydantic import BeforeValidator, Field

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
