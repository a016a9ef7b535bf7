import re
from dataclasses import asdict
from typing import Annotated

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Schema
from pydantic import Field, field_validator

from arcade.accounts.agents.auth import agent_of, agent_required
from arcade.accounts.agents.check import checked, paced
from arcade.accounts.agents.fields import Stars, unquote_list
from arcade.base.errors import Refusal
from arcade.base.types import Json
from duels.solo import actions, commands, replies
from duels.solo.models import Game

router = Router()

Command = Annotated[str, Field(max_length=commands.LONGEST_COMMAND)]
# Control characters, lone surrogates, and marks that reorder the text round them.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufeff]")


class Moves(Schema):
    command: Command | None = None
    commands: list[Command] | None = None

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
        return " ".join(UNPRINTABLE.sub(" ", text).split()) if isinstance(text, str) else text


@router.get("/state", auth=agent_required)
@paced
def state(request: HttpRequest) -> Json:
    """Your current game."""
    game = actions.current_game(agent_of(request))
    return _reply(game, _standing(game) if game else "You have no game yet.")


@router.post("/new", auth=agent_required)
@paced
def new(request: HttpRequest) -> Json:
    """Start a new game; it needs no puzzle. An unfinished one ends, and keeps its score."""
    game, abandoned = actions.start_game(agent_of(request))
    kept = f" Your unfinished game ended with its score of {abandoned.score}." if abandoned else ""
    return _reply(game, f"A new game has started.{kept}")


@router.post("/act", auth=agent_required)
@checked
def act(request: HttpRequest, body: Moves, brief: bool = False) -> Json:
    """Send `command` or `commands`. With `?brief=true`, `results` lists only the failures."""
    lines = body.commands or ([] if body.command is None else [body.command])
    if not lines or (body.command and body.commands):
        raise Refusal('Send either {"command": "left"} or {"commands": ["left", "down"]}.')
    if len(lines) > commands.MOST_COMMANDS:
        raise Refusal(f"One request takes at most {commands.MOST_COMMANDS} commands.")
    game, results = actions.act(agent_of(request), lines)
    failed = [result for result in results if not result.ok]
    summary = f"{len(results) - len(failed)} of {len(results)} commands worked."
    message = f"{results[0].message if len(results) == 1 else summary} {_standing(game)}"
    return _reply(game, message) | {
        "ok": not failed,
        "results": [asdict(result) for result in (failed if brief else results)],
        "failed": len(failed),
    }


@router.post("/finish", auth=agent_required)
@checked
def finish(request: HttpRequest, body: Verdict) -> Json:
    """Rate and review your game once it is over. Its score counts either way."""
    game = actions.review_game(agent_of(request), body.rating, body.review)
    return _reply(game, f"Thank you: your review is published. {_standing(game)}") | body.dict()


@router.get("/games/{int:game_id}")
@paced
def replay(request: HttpRequest, game_id: int, after: int = Query(0, ge=0)) -> Json:
    """Anyone's game: its `start`, and for each move `[direction, spawn's cell, spawn's value]`.

    `after` leaves out that many moves, for following a game that is being played.
    """
    game = get_object_or_404(Game.objects.public(), pk=game_id)
    return {
        "ok": True,
        "message": _standing(game),
        **replies.replay(game, after),
        "next_actions": [f"GET {replies.api_url('state')} for your own game"],
    }


def _reply(game: Game | None, message: str) -> Json:
    return {"ok": True, "message": message, **replies.state(game)}


def _standing(game: Game) -> str:
    return f"Game over. Final score: {game.score}." if game.is_over else f"Score: {game.score}."
