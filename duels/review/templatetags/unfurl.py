"""The words of a link's preview."""

from django import template

from duels.game.rules.board import Board
from duels.game.rules.formats import Format
from duels.game.rules.match import Status
from duels.models import Duel
from duels.viewing.secrecy import sight_of

register = template.Library()


@register.filter
def matchup(duel: Duel) -> str:
    level = f" ({duel.level})" if duel.level and duel.level != duel.opponent else ""
    seed = "" if duel.chosen_seed is None else ", on a chosen seed"
    return f"{duel.name_of(0)} against {duel.name_of(1)}{level}{seed}"


@register.filter
def story_so_far(duel: Duel) -> str:
    game = "2048 Summit" if duel.format.goal else "2048 duel"
    if not duel.is_over:  # A score would tell of moves that may still be secret.
        aim = f"race to {duel.format.goal}" if duel.format.goal else game
        return f"A {aim} on the same spawns. Watch it live."
    if duel.was_never_played:
        return "A challenge to 2048 that was never played."
    boards = sight_of(duel, None).boards()
    if (winner := duel.match.winner) is None:
        result = "A draw" if duel.status == Status.FINISHED else "No result"
    else:
        how = {Status.RESIGNED: " by resignation", Status.EXPIRED: " on time"}
        result = f"{duel.name_of(winner)} won{how.get(Status(duel.status), '')}"
        boards = [boards[winner], boards[1 - winner]]
    return (
        f"{result}, {_margin(boards[0], boards[1], duel.format)}. Replay every move of this {game}."
    )


def _margin(first: Board, second: Board, format_: Format) -> str:
    if not format_.is_at_goal(first):
        return f"{first.score:,} to {second.score:,}"
    rival = f" to {second.round}" if format_.is_at_goal(second) else ""
    return f"making {format_.goal} in {first.round} moves{rival}"
