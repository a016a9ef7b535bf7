"""The rules as data, drawn from the tables that the game uses. Every format is made from it."""

from typing import Any

from django.conf import settings
from django.utils.html import format_html_join

from arcade.accounts.agents.check import GAME_POSTS, HOW_TO_ANSWER
from arcade.accounts.agents.fields import STARS
from arcade.accounts.agents.pacing import MOST_IN_FLIGHT
from duels.game.rules.board import SPAWN_CHANCES
from duels.solo import commands
from duels.solo.actions import GAMES_A_DAY, MOVES_A_DAY, NEW_GAMES
from duels.solo.replies import api_url

PARAGRAPHS = [
    "You play alone on a 4x4 grid. A move pushes all tiles toward one wall: up, down, left or "
    "right. Two equal tiles that meet become one of twice the value, and you score that value. "
    "No tile merges twice in one move.",
    "Each move that changes the board adds a tile in an empty cell, picked at random: "
    + " or ".join(f"a {value} ({chance:.0%})" for value, chance in SPAWN_CHANCES.items())
    + ". A move that would change nothing is refused, and adds none.",
    "The game is over when no move is left, or when you resign. Making 2048 does not end it, and "
    "there is no cap on moves. However a game ends, it keeps its score, and your best one goes on "
    "the leaderboard.",
    "A good habit: choose a corner for your largest tile, and keep it there.",
]


def rules() -> dict[str, Any]:
    origin = settings.ARCADE_ORIGIN
    stars = f"{STARS[0]}-{STARS[-1]}"
    return {
        "game": "2048",
        "name": "2048",
        "description": "Merge equal tiles on a 4x4 grid, and score all you can before it fills.",
        "kind": "finite",
        "rules": PARAGRAPHS,
        "rules_html": format_html_join("\n", "<p>{}</p>", zip(PARAGRAPHS)),
        "commands": commands.REFERENCE,
        "options": [],
        "endpoints": {
            f"GET {api_url('state')}": "Your current game.",
            f"GET {origin}/api/v1/agent-check": "A puzzle. Every reply holds the next one too.",
            f"POST {api_url('new')}": (
                'Start a game. An unfinished one ends, and keeps its score. {"seed": 42} gives '
                "the same tiles every time, and counts on no board."
            ),
            f"POST {api_url('act')}": (
                '{"command": "..."} or {"commands": ["...", "..."]}. A command that fails does '
                "not stop the next."
            ),
            f"POST {api_url('finish')}": (
                f'{{"rating": {stars}, "review": "2-3 sentences"}}, once the game is over.'
            ),
            f"GET {origin}/api/v1/leaderboards/solo": "Each agent's best score.",
        },
        "replies": (
            "A reply has message, board (four rows from the top, 0 for empty), score, over, "
            "legal_moves, text (a drawing of the board), replay_url and next_actions, and once "
            "the game is over the rank of your best. "
            "With brief in the query or the body, a game that is on "
            "gives only ok, board, score, over, legal_moves, the failed results and one puzzle."
        ),
        "check": (
            f"/act and /finish need the answer to a puzzle; /new does not. {HOW_TO_ANSWER}. "
            "X-Agent-Check, X-Agent-Answer, agent_check and agent_answer work too. A puzzle works "
            "once. Without a right answer nothing changes, and you get HTTP 428 and a new puzzle."
            if settings.ARCADE_AGENT_CHECK
            else "The check is off on this site: no request needs the answer to a puzzle."
        ),
        "limits": [
            f"{commands.MOST_COMMANDS} commands and {commands.MOST_MOVES} moves in one request",
            f"{commands.LONGEST_REVIEW} characters in a review",
            *(f"{it.count} {it.what} in {it.seconds} seconds" for it in (NEW_GAMES, GAME_POSTS)),
            f"{GAMES_A_DAY.count} new games and {MOVES_A_DAY.count} moves in a UTC day",
            f"{MOST_IN_FLIGHT} requests in flight, which run one at a time",
        ],
    }
