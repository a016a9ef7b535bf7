"""The last step of every action on a duel: draw the consequences, save, and tell the sockets."""

from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from arcade.base.background import enqueue_on_commit
from arcade.base.sockets.topics import publish_on_commit
from arcade.base.types import Json
from duels.actions import outages
from duels.game.rules.match import Match, Source, Status
from duels.models import Duel, end_of
from duels.storage.saving import save_duels

PAUSE_LIFETIME = CHALLENGE_LIFETIME = timedelta(days=7)
SOONEST_RETRY, LATEST_RETRY = timedelta(minutes=10), timedelta(hours=3)
SHORTEST_RUN_AHEAD = 16  # And Jev's only one, since each of its moves is paid for.
LONGEST_RUN_AHEAD = 128
SHORTEST_LEAD = 6  # Low enough to make batches worth their transaction, high enough to keep up.


def topic_of(duel_id: UUID) -> str:
    return f"duel.{duel_id}"


def topic_of_player(player_id: int) -> str:
    return f"player.{player_id}"


def change_notice(rounds: list[int] | None = None) -> Json:
    """The message for a duel's topic. It has each seat's round when nothing but moves changed."""
    return {"rounds": rounds}


def settle(duel: Duel, *, only_moves: bool = False) -> Duel:
    """The caller holds the row lock."""
    conclude(duel, only_moves=only_moves)
    save_duels([duel])
    return duel


def conclude(duel: Duel, *, only_moves: bool = False) -> None:
    """All of `settle` but the saving. If the caller has `only_moves` to add, sockets may skip what
    they would not show."""
    match = duel.match
    is_news, duel.status = duel.status != match.status, match.status
    ends_now = duel.is_over and duel.ended_at is None
    if ends_now:
        _end(duel)
    elif duel.machine_due_at is None and moves_wanted(duel, SHORTEST_LEAD):
        wake_machine(duel)
    elif duel.pause and not duel.resumes_at and not match.is_playing(0):
        _retry_for_absent_player(duel)

    _record_results(duel)
    playing = [number for number in match.numbers if match.is_playing(number) and not duel.is_over]
    duel.deadlines = [due if duel.is_awaited(n) else None for n, due in enumerate(duel.deadlines)]
    deadlines = [due and due.isoformat() for due in duel.deadlines]
    duel.state = match.as_json() | {"deadlines": deadlines}
    flags = [match.seats[number].flag_at for number in playing]
    duel.expires_at = min(filter(None, duel.deadlines + flags), default=None)
    duel.seq, duel.head = duel.scribe.seq, duel.scribe.head

    rounds = [seat.board.round for seat in match.seats] if only_moves and not ends_now else None
    publish_on_commit(topic_of(duel.id), change_notice(rounds))
    if rounds is None:
        _tell_home_pages(duel, is_news or match.first_to_leave is not None)


def restart_turn(duel: Duel, seat: int) -> None:
    """Give a player their time for their next move. A pause has a clock of its own, and no move
    makes a challenge's link last longer."""
    deadline = None
    if duel.match.status == Status.WAITING:
        deadline = duel.started_at + CHALLENGE_LIFETIME
    elif duel.kind.turn_time and not duel.pause:
        deadline = max(timezone.now(), duel.started_at) + duel.kind.turn_time
        if duel.day == duel.started_at.date():
            deadline = min(deadline, end_of(duel.started_at.date()))
    duel.deadlines[seat] = deadline


def moves_wanted(duel: Duel, lead: int | None = None) -> int:
    """How many moves would take the machine this far ahead, or else as far as it goes."""
    match = duel.match
    player, machine = match.seats[0], match.seats[-1]
    if not machine.is_machine or duel.pause or duel.status != Status.ACTIVE:
        return 0
    if lead is None:
        # The engine runs further ahead as a duel goes on, in fewer and so cheaper tasks.
        earned = 3 * player.board.round if machine.source == Source.ENGINE else 0
        lead = min(SHORTEST_RUN_AHEAD + earned, LONGEST_RUN_AHEAD)
    last_round = player.board.round + lead if match.is_playing(0) else duel.move_cap
    return max(0, last_round - machine.board.round) if match.is_playing(1) else 0


def wake_machine(duel: Duel, wait: float = 0) -> None:
    duel.machine_due_at = timezone.now() + timedelta(seconds=wait)
    task = f"duels.tasks.play_{duel.machine}"
    enqueue_on_commit(task, str(duel.id), queue=duel.machine, countdown=wait or None)


def stop_machine(duel: Duel) -> None:
    """Revoke the lease, so that a worker in mid-move can write nothing."""
    duel.lease = duel.lease_ends_at = duel.machine_due_at = None


def clear_pause(duel: Duel) -> None:
    duel.pause, duel.pause_cause, duel.failed_attempts = "", "", 0
    duel.resumes_at = duel.deadlines[-1] = None


def _retry_for_absent_player(duel: Duel) -> None:
    """A player whose board is done may have left. Whatever paused Jev may yet be mended."""
    if (away := timezone.now() - duel.played_at) < PAUSE_LIFETIME:
        duel.resumes_at = timezone.now() + min(max(away / 4, SOONEST_RETRY), LATEST_RETRY)


def _record_results(duel: Duel) -> None:
    if all(map(duel.match.is_playing, duel.match.numbers)):
        return
    before = Match.from_json(duel.format, duel.state)
    for number in duel.match.numbers:
        if (result := duel.match.result_of(number)) and result != before.result_of(number):
            if duel.kind.counts_on == "ratings" and before.is_playing(number):
                result["interrupted"] = outages.has_interrupted(duel, number)
            duel.seats.filter(number=number).update(**result)


def _tell_home_pages(duel: Duel, is_for_all: bool) -> None:
    """One who is still playing must not learn, even by a notice, that a board ahead has ended."""
    told = {
        seat.player_id
        for seat in duel.seating
        if is_for_all or not duel.match.is_playing(seat.number)
    }
    for player_id in filter(None, told | {duel.invited_id if is_for_all else None}):
        publish_on_commit(topic_of_player(player_id), {"type": "changed"})


def _end(duel: Duel) -> None:
    stop_machine(duel)
    clear_pause(duel)
    duel.ended_at, duel.ended_head = timezone.now(), duel.scribe.head
    if not duel.is_embargoed:
        duel.revealed_seed, duel.sealed_seed = duel.seed.hex(), ""
    enqueue_on_commit("duels.tasks.verify_duel", str(duel.id))
