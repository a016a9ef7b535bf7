"""Records how each entrant finished, and holds a result that may not be their own."""

from statistics import fmean

from duels.game.record.fair_play import Signs
from duels.game.record.stored import Findings
from duels.game.rules.match import Status
from duels.heats.models import Finish, Member, Opening
from duels.models import Duel, DuelKind

MOVES_A_STAGE = 15
ROOMY, TIGHT = 4, 2.5  # Free cells, on average over a stage.


def record(duel: Duel, replay: Findings) -> Finish | None:
    """Called once, under the duel's lock. On a peak, or in a counted game, a board counts however
    it was left."""
    counts_in_heat = duel.heat_id and (duel.format.goal or duel.status == Status.FINISHED)
    if not (counts_in_heat or duel.is_endless):
        return None
    finish = _finish(duel, replay)
    if replay.signs and (finish or duel.is_embargoed):  # A try for fun could be copied too.
        hold_if_unfair(duel.heat_id, finish, replay.signs)
    return finish


def _finish(duel: Duel, replay: Findings) -> Finish | None:
    player, end = duel.player_in(0), replay.match.result_of(0)
    if not (duel.ladder and player and end):
        return None
    members = Member.objects.filter(night__heats=duel.heat_id, player=player)
    member = members.first() if duel.heat_id else None
    if not end["moves"] or (duel.kind == DuelKind.NIGHT and not member):
        return None
    reached, speed, score = duel.format.merit(replay.match.seats[0].board)
    finish = {
        "duel": duel,
        "member": member,
        "merit": (reached << 40) + (speed << 24) + score,
        "climb": climb_of(replay.free_cells) if duel.format.goal else "",
        "seconds": replay.signs and replay.signs.seconds,
        **{name: end[name] for name in ("ending", "moves", "score")},
    }
    if not duel.heat_id:
        return Finish.objects.create(player=player, **finish)
    return Finish.objects.get_or_create(heat_id=duel.heat_id, player=player, defaults=finish)[0]


def hold_if_unfair(heat_id: int | None, finish: Finish | None, signs: Signs) -> None:
    """Of two runs with one opening, the copy is the one that played it later, whichever of them
    ended first."""
    if signs.is_too_fast:
        _hold(finish, Finish.Doubt.FAST)
    if not (heat_id and signs.opening):
        return
    mark, played_at = signs.opening
    first, is_new = Opening.objects.select_for_update().get_or_create(
        heat_id=heat_id, mark=mark, defaults={"played_at": played_at, "finish": finish}
    )
    if is_new:
        return
    if played_at < first.played_at:
        first.played_at, first.finish, finish = played_at, finish, first.finish
        first.save()
    _hold(finish, Finish.Doubt.COPIED, first.finish)


def _hold(finish: Finish | None, doubt: Finish.Doubt, original: Finish | None = None) -> None:
    if finish:
        Finish.objects.filter(pk=finish.pk).update(held_for=doubt, copy_of=original)


def climb_of(free_cells: list[int]) -> str:
    """How much room the board had, stage by stage. That tells nobody where a tile falls."""
    starts = range(0, len(free_cells), MOVES_A_STAGE)
    rooms = (fmean(free_cells[start : start + MOVES_A_STAGE]) for start in starts)
    return "".join("🟩" if room >= ROOMY else "🟨" if room >= TIGHT else "🟥" for room in rooms)
