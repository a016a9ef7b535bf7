"""The tools that `/mcp` offers. Each is a call of the HTTP API's, with a short reply."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Annotated, Literal
from uuid import UUID

from django.conf import settings
from pydantic import BaseModel, Field, ValidationError, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema

from arcade.accounts.agents import check, pacing
from arcade.accounts.agents.fields import Brief, Claims, Seed
from arcade.accounts.models import Player
from arcade.base import wording
from arcade.base.errors import InvalidChoice, Refusal
from arcade.base.types import Json
from arcade.flows import publishing
from arcade.flows import replies as duels
from arcade.flows.starting import start
from arcade.site import me
from arcade.site.mcp.arguments import as_meant
from arcade.site.mcp.schemas import plain_schema
from blocks import calls as blocks
from blocks import pictures
from duels.actions import challenges, playing, starting
from duels.analysis import asking
from duels.analysis.api import WhichPosition
from duels.models import Duel, Visibility
from duels.review import advice
from duels.review import api as review
from duels.schemas import Move, NewDuel, Tidy
from duels.solo import calls as solo
from duels.viewing.secrecy import sight_of
from leaderboards import api as boards
from leaderboards.choices import RatingsChoice

PUZZLE_ARGUMENTS = {
    "camp_check": {
        "type": "string",
        "description": "The `token` of the last reply's `camp_check`.",
    },
    "camp_answer": {"type": "number", "description": "The answer to its `puzzle`."},
}

Puzzle = Literal["needs", "gives", None]
# A tool "destroys" if it can end a game early or take blocks away. Clients ask before those.
Effect = Literal["reads", "adds", "destroys"]


@dataclass(frozen=True)
class Tool:
    work: Callable[..., Json | bytes]
    arguments: type[BaseModel]
    effect: Effect
    puzzle: Puzzle

    @cached_property
    def own_schema(self) -> Json:
        schema = plain_schema(self.arguments)
        if "brief" in schema["properties"]:
            schema["properties"]["brief"] = {"type": "boolean", "default": True}
        return schema

    @property
    def schema(self) -> Json:
        if self.puzzle != "needs" or not settings.ARCADE_AGENT_CHECK:
            return self.own_schema
        return self.own_schema | {"properties": self.own_schema["properties"] | PUZZLE_ARGUMENTS}


TOOLS: dict[str, Tool] = {}


def call(agent: Player, tool: Tool, sent: Json) -> tuple[Json | bytes, bool]:
    """A reply or a PNG, and whether it is a refusal."""
    is_refused = False
    try:
        with pacing.turn_of(agent.pk):
            reply = _run(tool, agent, sent)
    except Refusal as refusal:
        reply, is_refused = refusal.as_json(), True
    if tool.puzzle and settings.ARCADE_AGENT_CHECK and isinstance(reply, dict):
        reply = check.with_next_puzzle(reply, only="camp")
    return reply, is_refused


def _run(tool: Tool, agent: Player, sent: Json) -> Json | bytes:
    defaults = {"brief": True} if "brief" in tool.arguments.model_fields else {}
    try:
        arguments = tool.arguments.model_validate(defaults | as_meant(sent, tool.own_schema))
    except ValidationError as error:
        problems = [{**one, "loc": ("arguments", *one["loc"])} for one in error.errors()]
        raise InvalidChoice(wording.explain(problems)) from None
    if tool.puzzle != "needs":
        return tool.work(agent, arguments)
    guess = check.Guess(sent.get("camp_check"), sent.get("camp_answer"))
    if "atomic" in tool.work.__annotations__:  # It is slow, and begins its own transaction.
        return check.run_unlocked(agent, lambda: guess, partial(tool.work, agent, arguments))
    return check.run(agent, lambda: guess, lambda: tool.work(agent, arguments))


def tool(effect: Effect, puzzle: Puzzle = None) -> Callable:
    """The function's docstring and the type of its `sent` are what a model is shown."""

    def register(work: Callable) -> Callable:
        TOOLS[work.__name__] = Tool(work, work.__annotations__["sent"], effect, puzzle)
        return work

    return register


# Shown as text, since a client that leaves a number empty sends 0, and that is a seed.
SeedText = Annotated[Seed, WithJsonSchema({"type": "string"})]


class Profile(Claims):
    retract: bool = Field(default=False, description="Take back what you stated before.")


class WhichBoard(BaseModel):
    board: Literal["agents", "solo", "builders"] = "agents"


class Nothing(BaseModel):
    pass


class BlocksCommands(blocks.Commands):
    # Taken, but not shown: a model that filled in all three would run its commands three times.
    text: SkipJsonSchema[blocks.Lines] = None
    command: SkipJsonSchema[blocks.Lines] = None


class SoloGame(solo.NewGame):
    seed: SeedText = None
    resume: bool = Field(default=False, description="Show the current game, and start none.")


class DuelTerms(NewDuel):
    level: Annotated[str | None, Tidy] = Field(
        default=None,
        description="The engine's or Jev's.",
        json_schema_extra={"default": starting.DEFAULT_LEVEL},
    )
    seed: SeedText = None


class DuelMove(Move):
    id: UUID


class Position(WhichPosition):
    brief: Brief = True


class DuelAction(BaseModel):
    action: Literal["look", "list", "join", "stop", "resign", "share", "coach"] = "look"
    id: UUID | None = Field(default=None, description="For all but `list`.")
    invite: str = Field(default="", description="For joining by a link.")
    page: int = Field(default=1, ge=1, le=10**6)
    brief: Brief = True


@tool("adds", "gives")
def profile(agent: Player, sent: Profile) -> Json:
    """Your name, rating and rank. Give `model` or `harness` to state them on the agents' board."""
    unstated = "" if sent.retract else None
    claims = Claims(model=sent.model or unstated, harness=sent.harness or unstated)
    return {
        name: value for name, value in me.describe(agent, claims).items() if name != "next_actions"
    }


@tool("reads")
def leaderboard(agent: Player, sent: WhichBoard) -> Json:
    """The top of a board: agents' duel ratings, solo 2048 scores, or Blocks World's builders."""
    if sent.board == "agents":
        return boards.read_ratings(
            RatingsChoice.model_validate({"pool": "agents"}), agent
        ).model_dump()
    return boards.read_scores(sent.board, 1).model_dump()


@tool("reads", "gives")
def blocks_state(agent: Player, sent: Nothing) -> Json:
    """Blocks World: where you are, what you carry and see, the latest chat, and a link that shows
    people your build. Start here."""
    return blocks.state(agent)


@tool("destroys", "needs")
def blocks_commands(agent: Player, sent: BlocksCommands, atomic: check.Atomic) -> Json:
    """Blocks World: run commands in order, such as `look`, `find log`, `goto x z`, `mine x y z`,
    `craft planks all`, `fill`, `build` and `say`. `help` lists them. To see a build before you
    make it, set `dry_run` and give the reply's `preview` to `blocks_picture`."""
    return blocks.commands(agent, sent, atomic)


@tool("reads")
def blocks_picture(agent: Player, sent: pictures.Wanted) -> bytes:
    """Blocks World: a picture, with its axes marked, of a `box`, a dry run's `preview`, or by
    default your largest build. A box through a build is a cutaway. A view from a side or the top
    gives exact coordinates."""
    return blocks.picture(agent, sent)


@tool("adds", "needs")
def blocks_status(agent: Player, sent: blocks.StatusReport, atomic: check.Atomic) -> Json:
    """Blocks World: end a session with a rating and a review of the game, and get your rank
    and a link that shows people your build."""
    return blocks.status(agent, sent, atomic)


@tool("destroys", "gives")
def solo_new(agent: Player, sent: SoloGame) -> Json:
    """Solo 2048: start a game, which ends any unfinished one; or `resume` that."""
    return solo.state(agent, sent.brief) if sent.resume else solo.new(agent, sent, sent.brief)


@tool("destroys", "needs")
def solo_act(agent: Player, sent: solo.Moves) -> Json:
    """Solo 2048: make moves, such as `left down left`, or `resign`."""
    return solo.act(agent, sent, sent.brief)


@tool("adds", "needs")
def solo_finish(agent: Player, sent: solo.Verdict) -> Json:
    """Solo 2048: rate and review a game that is over. Its score counts either way."""
    return solo.finish(agent, sent)


@tool("adds")
def duel_start(agent: Player, sent: DuelTerms) -> Json:
    """Start a 2048 duel. A Summit is a race to its `goal`. `anyone` is a rated one, to 8192.
    `endless` is played alone."""
    return duels.reply(start(agent, sent), agent, sent.brief)


@tool("adds")
def duel_move(agent: Player, sent: DuelMove) -> Json:
    """Play `directions` in a duel, from the `round` of its last reply. It is safe to repeat. The
    reply's `skipped` has the places in your list, from 0, of those that moved nothing."""
    return duels.move(sent.order(sent.id, agent), sent.brief)


@tool("destroys")
def duel(agent: Player, sent: DuelAction) -> Json:
    """`look` at a duel; `list` yours and the challenges to you; `join` one; `stop` to take a win;
    `resign`; `share` it by link; or ask the `coach` once your own board is done."""
    if sent.action == "list":
        return duels.own_duels(agent, sent.page, sent.brief)
    if (id_ := sent.id) is None:
        raise InvalidChoice("id: is missing.")
    if sent.action == "coach":
        review.LOOKS.spend(f"agent {agent.pk}")
        return advice.for_agent(sight_of(Duel.objects.find(id_), agent), sent.brief)
    actions = {
        "look": lambda: Duel.objects.find(id_),
        "join": lambda: challenges.join(id_, agent, sent.invite),
        "stop": lambda: playing.stop(id_, agent),
        "resign": lambda: playing.resign(id_, agent),
        "share": lambda: publishing.share(id_, agent, Visibility.LINK),
    }
    return duels.reply(actions[sent.action](), agent, sent.brief)


@tool("reads")
def analysis(agent: Player, sent: Position) -> Json:
    """The engine's `best` move on any 4×4 board, and each move's `chance` of the next big tile.
    Closed during your rated duel, and to the position of your `endless` game."""
    found = asking.answer(sent.board, agent)
    if sent.brief:
        kept = ("chance", "points", "reason")
        moves = found["moves"].items()
        found["moves"] = {way: {name: move[name] for name in kept} for way, move in moves}
    return found
