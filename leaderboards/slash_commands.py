from django.conf import settings

from arcade.base.types import Json
from arcade.discord.commands import Call, command, escape, public
from duels.game.record.manifest import LEVELS, Opponent
from duels.game.rules.formats import FULL_LENGTH, SPRINT_LENGTH
from duels.models import Ladder
from leaderboards import reading
from leaderboards.choices import Choice

ROWS = 10  # Ten escaped names of the longest kind still fit Discord's 2,000 characters.
LEVEL = {
    "type": 3,
    "name": "level",
    "description": "Jev's level",
    "choices": [{"name": level, "value": level} for level in LEVELS[Opponent.JEV]],
}
SPRINT = {"type": 5, "name": "sprint", "description": "Show the board for 256-move duels"}


@command("2048-top", "Show this channel's best scores against Jev", LEVEL, SPRINT)
def top(call: Call) -> Json:
    scope = f"channel/{call.channel.id}"
    moves = {True: SPRINT_LENGTH, False: FULL_LENGTH, None: 0}[call.options.get("sprint")]
    choice = Choice.model_validate({"level": call.options.get("level"), "moves": moves})
    page = reading.read_page(choice.resolve(Ladder.RANKED, scope), scope, size=ROWS)
    lines = [
        f"`{row.rank:>2}` {escape(row.player.name)}: {row.result.score:,}" for row in page.rows
    ]
    title = f"**This channel against Jev** ({choice.level}, {choice.moves:,} moves)"
    link = f"{settings.ARCADE_ORIGIN}/leaderboards?ladder=ranked&scope={scope}"
    return public(
        "\n".join(
            [title, *(lines or ["Nobody is on this board yet. Type /2048 to be the first."])]
        ),
        ("Whole board", f"{link}&level={choice.level}&moves={choice.moves}"),
    )
