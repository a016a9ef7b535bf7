"""The words of a link's preview."""

from django import template

from duels.game.rules.match import Status
from duels.models import Duel
from duels.viewing.secrecy import sight_of

register = template.Library()


@register.filter
def matchup(duel: Duel) -> str:
    level = f" ({duel.level})" if duel.level and duel.level != duel.opponent else ""
    return f"{duel.name_of(0)} against {duel.name_of(1)}{level}"


@register.filter
def story_so_far(duel: Duel) -> str:
    if not duel.is_over:  # A score would tell of moves that may still be secret.
        return "A 2048 duel on the same spawns. Watch it live."
    if duel.was_never_played:
        return "A challenge to 2048 that was never played."
    scores = [board.score for board in sight_of(duel, None).boards()]
    if (winner := duel.match.winner) is None:
        result = "A draw" if duel.status == Status.FINISHED else "No result"
    else:
        how = {Status.RESIGNED: " by resignation", Status.EXPIRED: " on time"}
        result = f"{duel.name_of(winner)} won{how.get(Status(duel.status), '')}"
        scores = [scores[winner], scores[1 - winner]]
    return f"{result}, {scores[0]:,} to {scores[1]:,}. Replay every move of this 2048 duel."
