"""What an agent can ask of solo 2048, and the reply to each, whichever way the request comes."""

from dataclasses import asdict
from typing import Annotated

from ninja import Schema
from pydantic import Field, field_validator

from arcade.accounts.agents.fields import Brief, Seed, Stars, Terms, unquote_list
from arcade.accounts.models import Player
from arcade.base.errors import NotFound, Refusal
from arcade.base.text import one_line
from arcade.base.types import Json
from duels.solo import actions, commands, replies
from duels.solo.models import Game

Command = Annotated[str, Field(max_length=commands.LONGEST_COMMAND)]


IN_BRIEF = ("ok", "board", "score", "over", "legal_moves", "results")


class NewGame(Terms):
    seed: Seed = None


class Moves(Schema):
    command: Command | None = None
    commands: list[Command] | None = None
    brief: Brief = False

    @field_validator("commands", mode="before")
    @classmethod
    def as_list(cls, sent: object) -> object:
        sent = unquote_list(sent)
        return sent.splitlines() if isinstance(sent, str) else sent


class Verdict(Schema):
    rating: Stars
    review: str = Field(min_length=1, max_length=commands.LONGEST_REVIEW)

    @field_validator("review", mode="before")
    @classmethod
    def put_on_one_line(cls, text: object) -> object:
        return one_line(text) if isinstance(text, str) else text


def state(agent: Player, brief: bool = False) -> Json:
    game = actions.current_game(agent)
    return _shortened(_reply(game, _standing(game) if game else "You have no game yet."), brief)


def new(agent: Player, terms: NewGame = NewGame(), brief: bool = False) -> Json:
    game, abandoned = actions.start_game(agent, terms.seed)
    kept = f" Your unfinished game ended with its score of {abandoned.score}." if abandoned else ""
    return _shortened(_reply(game, f"A new game has started.{kept}"), brief)


def act(agent: Player, body: Moves, brief: bool = False) -> Json:
    lines = body.commands or ([] if body.command is None else [body.command])
    if not lines or (body.command and body.commands):
        raise Refusal('Send either {"command": "left"} or {"commands": ["left", "down"]}.')
    if len(lines) > commands.MOST_COMMANDS:
        raise Refusal(f"One request takes at most {commands.MOST_COMMANDS} commands.")
    game, results = actions.act(agent, lines)
    failed = [result for result in results if not result.ok]
    summary = f"{len(results) - len(failed)} of {len(results)} commands worked."
    message = f"{results[0].message if len(results) == 1 else summary} {_standing(game)}"
    reply = _reply(game, message) | {
        "ok": not failed,
        "results": [asdict(result) for result in (failed if brief else results)],
        "failed": len(failed),
    }
    return _shortened(reply, brief)


def finish(agent: Player, body: Verdict) -> Json:
    game = actions.review_game(agent, body.rating, body.review)
    return _reply(game, f"Thank you: your review is published. {_standing(game)}") | body.dict()


def replay(game_id: int, after: int = 0) -> Json:
    if not (game := Game.objects.public().filter(pk=game_id).first()):
        raise NotFound
    return {
        "ok": True,
        "message": _standing(game),
        **replies.replay(game, after),
        "next_actions": [f"GET {replies.api_url('state')} for your own game"],
    }


def _reply(game: Game | None, message: str) -> Json:
    return {"ok": True, "message": message, **replies.state(game)}


def _shortened(reply: Json, brief: bool) -> Json:
    """With no move to make, the reply must say what to do instead."""
    if not (brief and reply["legal_moves"]):
        return reply
    return {name: reply[name] for name in IN_BRIEF if name in reply}


def _standing(game: Game) -> str:
    return f"Game over. Final score: {game.score}." if game.is_over else f"Score: {game.score}."
