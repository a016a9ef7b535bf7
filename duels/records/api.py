from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_noop
from django.views.decorators.gzip import gzip_page
from ninja import File, Query, Router, Status, UploadedFile
from ninja.decorators import decorate_view
from pydantic import BaseModel, Field

from arcade.accounts.callers import ANYONE, caller_of
from arcade.accounts.guests import player_or_new_guest
from arcade.base.limits import Limit, client_address
from arcade.base.types import Json
from duels.casual import erased
from duels.game.rules import verse
from duels.records import importing
from duels.records.errors import VerseRefusal
from duels.records.finding import find_record, source_of
from duels.review import advice
from duels.review.api import LOOKS
from duels.review.records import DuelRecord
from duels.solo.models import Game

OPENINGS = Limit(gettext_noop("opened replays"), 60, 600)
OPENED_MOVES = Limit(gettext_noop("moves in opened replays"), 2_000_000, 24 * 3600)
DOWNLOADS = Limit(gettext_noop("downloads of replays"), 60, 60)  # Each may replay a journal.

router = Router(auth=ANYONE)


class OpenedRecord(BaseModel):
    id: UUID
    rows: int
    columns: int
    moves: int
    score: int
    top_tile: int
    url: str = Field(description="Its page, which opens for whoever has this.")


def is_no_browser(request: HttpRequest) -> bool:
    """A program needs no token to open a file. A page of another site cannot pass for one, since
    a browser names the origin of every POST, and that one then needs its CSRF token."""
    return "Origin" not in request.headers and "Sec-Fetch-Site" not in request.headers


@router.post("", response={201: OpenedRecord}, auth=[is_no_browser, *ANYONE])
def open_record(request: HttpRequest, file: File[UploadedFile]) -> Status[Json]:
    """Check a 2048verse replay, and keep it among your games. A visitor becomes a guest.
    422 gives the `cause`, and the `move` if it lies in one."""
    caller_of(request)  # A bad token is refused before any work.
    OPENINGS.spend(address := client_address(request))
    replay = importing.read(file.read(verse.LARGEST_BYTES + 1))
    OPENED_MOVES.spend(address, replay.end.round)
    erased.note(request)
    with player_or_new_guest(request) as player:
        game = importing.keep(player, replay)
    figures = {"moves": game.moves, "score": game.score, "top_tile": game.largest_tile}
    return Status(
        201, {"id": game.link, **game.size._asdict(), **figures, "url": game.get_absolute_url()}
    )


@router.get("/{id}/verse")
def download_record(
    request: HttpRequest, id: str, seat: int | None = Query(None, ge=0, le=1)
) -> HttpResponse:
    """A game as a 2048verse file, in Latin-1. `id` is that of an opened replay or bundle, a duel,
    an agent's solo game or your own casual one. `seat` is yours by default, or else the first."""
    DOWNLOADS.spend(client_address(request))
    record, score, source, _ = find_record(id, caller_of(request), seat)
    try:
        text = (isinstance(source, Game) and source.verse_file) or verse.write(record)
    except verse.Fault as fault:
        raise VerseRefusal(fault) from None
    name = f"tile-arcade_{record.size.rows}x{record.size.columns}_{score}.vrs"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(text, content_type="text/plain; charset=iso-8859-1", headers=headers)


@router.get("/{id}/coach")
@decorate_view(gzip_page)
def read_coach(request: HttpRequest, id: str) -> Json:
    """The review and the odds of a game, by the same `id`. Ask again while not `ready`. A board
    that is not 4×4 has a null review."""
    LOOKS.spend(client_address(request))
    source = source_of(id, caller_of(request))
    if isinstance(source, Game):
        return advice.on_game(source)
    if isinstance(source, DuelRecord):
        return advice.on_duel(source.sight)
    assert source.study
    return advice.on_import(source.study)


@router.post("/{uuid:id}/remove")
def remove_record(request: HttpRequest, id: UUID) -> Json:
    """Delete a replay that you opened."""
    importing.remove(caller_of(request), id)
    return {"ok": True}
