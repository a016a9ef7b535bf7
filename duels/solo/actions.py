from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.base.errors import Refusal
from arcade.base.limits import Limit
from arcade.base.sockets.topics import publish_on_commit
from duels import seeds
from duels.game.rules import spawns
from duels.game.rules.board import Direction, NothingMoved, is_blocked, legal_moves, play
from duels.solo import commands, replies
from duels.solo.models import OF_AN_AGENT, Game, GameQuerySet

NEW_GAMES = Limit("new games", 60, 60)
GAMES_A_DAY = Limit("new games in a day", 1000, 24 * 3600)
MOVES_A_DAY = Limit("moves", 1_000_000, 24 * 3600)
SPECTATORS = "solo-2048"


@dataclass(frozen=True)
class Result:
    command: str
    ok: bool
    message: str


class OutOfTurn(Refusal):
    """The agent's game is in no state for this request. The reply shows the state it is in."""

    status = 409

    def __init__(self, code: str, message: str, game: Game | None) -> None:
        super().__init__(message, **replies.state(game))
        self.code = code


def current_game(agent: Player) -> Game | None:
    return Game.objects.filter(OF_AN_AGENT, player=agent).order_by("-pk").first()


@transaction.atomic
def start_game(agent: Player, chosen_seed: int | None = None) -> tuple[Game, Game | None]:
    """The new game, and the unfinished one that it ended, if any. That one keeps its score."""
    NEW_GAMES.spend(agent.pk)
    GAMES_A_DAY.spend(agent.pk)
    previous = _lock_current_game(agent)
    abandoned = previous if previous and not previous.is_over else None
    if abandoned:
        abandoned.status = Game.Status.ABANDONED
        _save(abandoned)
    cells = list(spawns.starting_board(_seed(chosen_seed)).cells)
    game = Game(player=agent, start=cells, cells=cells, chosen_seed=chosen_seed)
    _save(game)
    return game, abandoned


@transaction.atomic
def act(agent: Player, lines: list[str]) -> tuple[Game, list[Result]]:
    """Run commands in order. One that fails does not stop those after it."""
    game = _lock_current_game(agent)
    if not game:
        raise OutOfTurn("no_game", "You have no game yet. Start one.", game)
    if game.is_over:
        raise OutOfTurn("game_over", "This game is over.", game)
    before = game.moves
    results = [Result(line[:80], *_run(game, line, before + commands.MOST_MOVES)) for line in lines]
    if game.moves > before:
        MOVES_A_DAY.spend(agent.pk, game.moves - before)
    if game.is_over or game.moves > before:
        _save(game)
    return game, results


@transaction.atomic
def review_game(agent: Player, stars: int, review: str) -> Game:
    game = _lock_current_game(agent)
    if not game:
        raise OutOfTurn("no_game", "You have no game to review. Start one.", game)
    if not game.is_over:
        raise OutOfTurn("game_not_over", "Play until no move is left, or resign, first.", game)
    if game.stars:
        raise OutOfTurn("already_reviewed", "You have already reviewed this game.", game)
    game.stars, game.review, game.reviewed_at = stars, review, timezone.now()
    game.save(update_fields=["stars", "review", "reviewed_at"])
    _announce_on_commit(game)
    return game


def remove_reviews(games: GameQuerySet) -> int:
    return games.filter(reviewed_at__isnull=False).update(review="", reviewed_at=None)


def _lock_current_game(agent: Player) -> Game | None:
    # The update locks the agent's row, which exists even before their first game does.
    Player.objects.filter(pk=agent.pk).update(last_played_at=timezone.now())
    return current_game(agent)


def _seed(chosen: int | None) -> bytes:
    return seeds.new_seed() if chosen is None else spawns.chosen_seed(chosen)


def _run(game: Game, command: str, last_move: int) -> tuple[bool, str]:
    if game.is_over:
        return False, "The game is over."
    if commands.is_resignation(command):
        game.status = Game.Status.RESIGNED
        return True, "You resigned."
    try:
        moves = commands.moves_in(command)
    except commands.BadCommand as error:
        return False, str(error)
    if game.moves + len(moves) > last_move:
        return False, f"One request makes at most {commands.MOST_MOVES} moves. Nothing moved."
    return _slide(game, moves)


def _slide(game: Game, moves: list[Direction]) -> tuple[bool, str]:
    before, seed = game.board, _seed(game.chosen_seed)
    ok, ending = True, ""
    for direction in moves:
        try:
            board, spawn = play(game.board, direction, spawns.after_move(seed, game.moves))
        except NothingMoved:
            legal = ", ".join(legal_moves(game.board.cells))
            ok, ending = False, f" Stopped at {direction}, which changes nothing. Try {legal}."
            break
        game.add_move(direction, spawn, board)
        if is_blocked(board.cells):
            game.status, ending = Game.Status.BLOCKED, " No move is left."
            break
    made, gain = game.moves - before.round, game.score - before.score
    what = f"Slid {moves[0]}" if made == len(moves) == 1 else f"Made {made} of {len(moves)} moves"
    milestone = " You made 2048!" if max(before.cells) < 2048 <= game.largest_tile else ""
    return ok, f"{what}: +{gain} points.{milestone}{ending}"


def _save(game: Game) -> None:
    """The caller holds the agent's lock."""
    game.played_at = timezone.now()
    if game.is_over and game.score and game.chosen_seed is None:
        best = Game.objects.filter(player=game.player_id, is_best=True)
        best.filter(score__lt=game.score).update(is_best=False)
        game.is_best = not best.exists()
    game.save()
    _announce_on_commit(game)


def _announce_on_commit(game: Game) -> None:
    if Game.objects.listed().filter(pk=game.pk).exists():
        publish_on_commit(SPECTATORS, {"type": "game", **replies.position(game)})
