"""Records how each entrant finished."""

from statistics import fmean

from duels.game.record.stored import Findings
from duels.heats.models import Finish, Member
from duels.models import Duel, Ladder

MOVES_A_STAGE = 15
ROOMY, TIGHT = 4, 2.5  # Free cells, on average over a stage.


def record(duel: Duel, replay: Findings) -> bool:
    """Called once, under the duel's lock. A board counts as it stands, however it was left."""
    player, end = duel.player_in(0), replay.match.result_of(0)
    if not (duel.heat_id and duel.ladder and duel.format.goal and player and end):
        return False
    member = Member.objects.filter(night__heats=duel.heat_id, player=player).first()
    if not end["moves"] or (duel.ladder == Ladder.NIGHT and not member):
        return False
    reached, speed, score = duel.format.merit(replay.match.seats[0].board)
    finish = {
        "duel": duel,
        "member": member,
        "merit": (reached << 40) + (speed << 24) + score,
        "climb": climb_of(replay.free_cells),
        **{name: end[name] for name in ("ending", "moves", "score")},
    }
    Finish.objects.get_or_create(heat_id=duel.heat_id, player=player, defaults=finish)
    return True


def climb_of(free_cells: list[int]) -> str:
    """How much room the board had, stage by stage. That tells nobody where a tile falls."""
    starts = range(0, len(free_cells), MOVES_A_STAGE)
    rooms = (fmean(free_cells[start : start + MOVES_A_STAGE]) for start in starts)
    return "".join("🟩" if room >= ROOMY else "🟨" if room >= TIGHT else "🟥" for room in rooms)
