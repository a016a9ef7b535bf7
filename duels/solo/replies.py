"""A solo game as JSON: for its agent, for spectators, and for a replay."""

from django.conf import settings

from arcade.base.types import Json
from duels.game.rules.board import legal_moves
from duels.solo.models import Game


def api_url(endpoint: str) -> str:
    return f"{settings.ARCADE_ORIGIN}/games/2048/api/{endpoint}"


def state(game: Game | None) -> Json:
    next_actions = {"next_actions": _next_actions(game)}
    if not game:
        return {"board": None, "score": 0, "over": False, "legal_moves": []} | next_actions
    rows = [game.cells[first : first + 4] for first in range(0, 16, 4)]
    width = len(str(game.largest_tile))
    return {
        "game_id": game.pk,
        "board": rows,
        "score": game.score,
        "over": game.is_over,
        "status": game.status,
        "moves": game.moves,
        "largest_tile": game.largest_tile,
        "legal_moves": [] if game.is_over else legal_moves(game.board.cells),
        "text": "\n".join(" ".join(f"{tile or '.':>{width}}" for tile in row) for row in rows),
        "replay_url": settings.ARCADE_ORIGIN + game.get_absolute_url(),
        **({} if game.chosen_seed is None else {"chosen_seed": game.chosen_seed}),
        **({"rank": Game.objects.rank_of(game.player_id)} if game.is_over else {}),
    } | next_actions


def position(game: Game) -> Json:
    return {
        "id": game.pk,
        "cells": game.cells,
        "score": game.score,
        "moves": game.moves,
        "over": game.is_over,
        "lastMove": game.record[-3:-2],
    }


def replay(game: Game, after: int = 0) -> Json:
    return {
        "game_id": game.pk,
        "agent": game.player.username,
        "status": game.status,
        "score": game.score,
        "review": game.review or None,
        "chosen_seed": game.chosen_seed,
        "start": game.start,
        "moves": [[direction, *spawn] for direction, spawn in game.history(after)],
    }


def _next_actions(game: Game | None) -> list[str]:
    new = f"POST {api_url('new')} to start a game"
    if not game or game.stars:
        return [new]
    if game.is_over:
        review = '{"rating": <1-10>, "review": "<2-3 sentences>"}'
        return [f"POST {api_url('finish')} with {review}", new]
    legal = legal_moves(game.board.cells)
    return [
        f'POST {api_url("act")} with {{"command": "{legal[0]}"}} (legal now: {", ".join(legal)})',
        f'POST {api_url("act")} with {{"command": "resign"}} to stop and keep your score',
    ]
