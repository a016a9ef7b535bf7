from typing import Annotated, Literal
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.gzip import gzip_page
from ninja import File, Query, Router, Schema, UploadedFile
from ninja.decorators import decorate_view
from pydantic import Field

from arcade.accounts.callers import ANYONE, caller_of
from arcade.accounts.guests import note_activity
from arcade.base.english import english
from arcade.base.errors import NotFound
from arcade.base.limits import Limit, client_address
from arcade.base.pools import READING
from arcade.base.types import Json
from duels.api import sight
from duels.game.rules.board import Direction
from duels.game.rules.formats import FULL_LENGTH, MOST_MOVES
from duels.game.study import analysis, lab
from duels.models import Duel
from duels.review import advice, archive, deck, imports, jobs
from duels.review.models import Timing
from duels.review.records import DuelRecord, ImportRecord, Record
from duels.viewing.secrecy import Sight, sight_of

LOOKS = Limit(english("looks at replays"), 600, 60)
UNFINISHED_LOOKS = Limit(
    english("looks at unfinished replays"), 60, 60
)  # Each may replay a journal.
VERIFICATIONS = Limit(english("verifications"), 30, 600)
EXPORTS = Limit(english("exports"), 20, 600)
IMPORTS = Limit(english("imports"), 20, 600)
SITE_IMPORTS = Limit(english("imports on this site"), 10, 60)
TIMING_REPORTS = Limit("timing reports", 120, 60)
DECK_TRIES = Limit(english("tries at your mistakes"), 120, 60)
JOB_LOOKS = Limit(english("looks at jobs"), 1200, 60)
LONGEST_TIMING_MS = 2**31 - 1

Kind = Literal["duels", "imports"]
Milliseconds = Annotated[int, Field(ge=0, le=LONGEST_TIMING_MS)]

router = Router(auth=ANYONE)


class Sample(Schema):
    round: int = Field(ge=0, lt=MOST_MOVES)
    think_ms: Milliseconds
    reply_ms: Milliseconds


class Samples(Schema):
    samples: list[Sample] = Field(max_length=Timing.MOST_A_REPORT)


class Try(Schema):
    direction: Direction


def find(request: HttpRequest, kind: Kind, id: UUID, limit: Limit = LOOKS) -> Record:
    record = DuelRecord(_sight(request, id)) if kind == "duels" else ImportRecord(id)
    limit.spend(client_address(request))
    if isinstance(record, DuelRecord) and not record.duel.is_over:
        UNFINISHED_LOOKS.spend(client_address(request))
    return record


def _sight(request: HttpRequest, duel_id: UUID) -> Sight:
    duel = Duel.objects.select_related("study").find(duel_id)
    duel.seating = list(duel.seats.order_by("number"))  # Without players: no reply names them.
    return sight_of(duel, caller_of(request))


def subject_of(record: Record) -> dict[str, object]:
    return {"duel": record.duel} if isinstance(record, DuelRecord) else {"imported": record.study}


@router.post("/imports", response={201: dict})
def import_bundle(request: HttpRequest, file: File[UploadedFile]) -> HttpResponseBase:
    """Verify a bundle, gzipped or not, and keep it for a day for whoever has its link."""
    IMPORTS.spend(client_address(request))
    SITE_IMPORTS.spend("site")
    return jobs.run(request, imports.import_bundle, given=file.read())


@router.get("/jobs/{uuid:id}")
def read_job(request: HttpRequest, id: UUID) -> HttpResponseBase:
    """For a request sent with `Prefer: respond-async`: 202 with its progress, then its reply."""
    JOB_LOOKS.spend(client_address(request))
    job = jobs.find(request, id)
    if job.duel_id:
        sight(request, job.duel_id)  # It may have been made private since.
    return jobs.response_for(job)


@router.get("/{kind}/{uuid:id}/replay")
@decorate_view(gzip_page)
def read_replay(request: HttpRequest, kind: Kind, id: UUID) -> JsonResponse:
    """Every move that you may see, with the analytics. `timings` are your browser's: untrusted."""
    record = find(request, kind, id)
    story, price = record.story(), settings.JEV_PRICE_PER_MILLION_TOKENS
    summary = analysis.complete(story["summary"], record.opinion, price)
    reply = {"summary": summary, "timeline": story["timeline"], "timings": record.timings()}
    # Thousands of small lists: writing and gzipping them is much of the cost of a long duel.
    quickly = {"separators": (",", ":"), "check_circular": False}
    return JsonResponse(reply, json_dumps_params=quickly)


@router.get("/{kind}/{uuid:id}/lab")
@decorate_view(gzip_page)
def read_decision(
    request: HttpRequest,
    kind: Kind,
    id: UUID,
    round: int = Query(..., ge=0, lt=MOST_MOVES),
    seat: int | None = Query(None, ge=0, le=1),
) -> Json:
    """The candidates of one round, counted from 0, with Jev's requests and answers if any. The
    `seat` is the last by default."""
    record = find(request, kind, id)
    story = record.story()
    seats = story["summary"]["seats"]
    seat = len(seats) - 1 if seat is None else seat
    asked = record.attempts(round) if seat == 1 and story["summary"]["jev"] else []
    if seat >= len(seats) or (round >= seats[seat]["moves"] and not asked):
        raise NotFound(_("That player has no such move, or none that you may see yet."))
    given = story, record.manifest() if asked else {}, seat, round, asked
    # It plays the game up to that round, which in a long one would hold up the web process.
    return READING.run(lab.decision, *given) if round >= FULL_LENGTH else lab.decision(*given)


@router.get("/{kind}/{uuid:id}/coach")
@decorate_view(gzip_page)
def read_coach(request: HttpRequest, kind: Kind, id: UUID) -> Json:
    """The engine's estimate of each player's costliest moves, and the `odds`. Ask again
    while not `ready`. Once your own board is done you get its part, whoever is still playing."""
    LOOKS.spend(client_address(request))
    if kind == "imports":
        return advice.on_import(ImportRecord(id).study)
    seen, caller = _sight(request, id), caller_of(request)
    return advice.for_agent(seen, False) if caller and caller.is_agent else advice.on_duel(seen)


@router.get("/{kind}/{uuid:id}/verification")
def verify(request: HttpRequest, kind: Kind, id: UUID, head: str = "") -> HttpResponseBase:
    """Replay the stored journal afresh, and say what that showed. `head` is one that you trust."""
    record = find(request, kind, id, VERIFICATIONS)
    return jobs.run(request, archive.verify, given=head.strip().encode(), **subject_of(record))


@router.get("/{kind}/{uuid:id}/export")
def export(request: HttpRequest, kind: Kind, id: UUID) -> HttpResponseBase:
    """A zip of the analysis tables, the journal, the manifest, the summary and the report."""
    record = find(request, kind, id, EXPORTS)
    return jobs.run(request, archive.make_zip, **subject_of(record))


@router.post("/duels/{uuid:duel_id}/telemetry")
def report_timing(request: HttpRequest, duel_id: UUID, report: Samples) -> Json:
    """Opt-in timing of your own moves. The first report of a move stands."""
    duel, player = Duel.objects.find(duel_id), caller_of(request)
    seat = duel.own_seat(player)
    TIMING_REPORTS.spend(player and player.pk)
    played = duel.match.seats[seat].board.round
    timings = [
        Timing(duel=duel, seat=seat, **sample.dict())
        for sample in report.samples
        if sample.round < played
    ]
    Timing.objects.bulk_create(timings, ignore_conflicts=True)
    return {"accepted": len(timings)}


@router.post("/deck/{int:card_id}/tries")
def try_card(request: HttpRequest, card_id: int, move: Try) -> Json:
    """Your first move in one of your deck's positions."""
    player = caller_of(request)
    DECK_TRIES.spend(player.pk if player else client_address(request))
    is_mended = deck.try_card(player, card_id, move.direction)
    assert player
    note_activity(player)
    return {"mended": is_mended}
