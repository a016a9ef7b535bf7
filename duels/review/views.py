import re
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.dateparse import parse_datetime
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.csrf import ensure_csrf_cookie

from arcade.accounts.callers import caller_of
from arcade.base.english import english
from arcade.base.limits import Limit, client_address
from arcade.base.types import Json
from duels import outcomes
from duels.errors import HeatNotOver
from duels.game.minds import jev
from duels.game.rules import verse
from duels.game.rules.match import Source, Status
from duels.game.study import analysis
from duels.models import Duel, DuelKind
from duels.names import with_reasons_in_words
from duels.review import deck, imports, picture
from duels.review.records import ImportRecord
from duels.viewing.secrecy import sight_of
from duels.viewing.snapshots import snapshot
from duels.viewing.verdicts import verdict_of

PICTURES = Limit(english("pictures"), 120, 60)
MACHINE_NAMES = {
    Source.ENGINE: gettext_lazy("Engine"),
    Source.JEV: "Jev",
    Source.SCRIPTED: gettext_lazy("Script"),
}
# Anyone can write a bundle, so a name from one is shown only if it looks like a program's.
POLICY_NAME = re.compile(r"[\w.:/@+-]{1,80}", re.ASCII)
CONSTANTS = {"topScore": jev.TOP_SCORE, "blockPenalty": jev.BLOCK_PENALTY}


@ensure_csrf_cookie
def duel_replay(request: HttpRequest, duel_id: UUID) -> HttpResponse:
    duel = Duel.objects.with_players().find(duel_id)
    viewer = caller_of(request)
    sight = sight_of(duel, viewer)
    if duel.was_never_played:
        return redirect(duel)
    if duel.is_embargoed:
        raise HeatNotOver
    shown = snapshot(duel, viewer)
    names = [sight.name_of(seat) for seat in range(duel.kind.seats)]
    if duel.switched:
        names[1] = _("Jev, then the engine")
    page = {
        "api": f"/api/v1/duels/{duel.id}",
        "names": names,
        "seat": sight.seat,
        "duel": shown,
        "lastRound": sight.horizon if duel.is_over else None,
    }
    sides = ("opponent", "you") if sight.seat else ("you", "opponent")
    context = {
        "duel": duel,
        "record_id": duel.id,
        "format": duel.format,
        "page": page | CONSTANTS,
        "heading": (duel.is_endless and shown["headline"]) or shown["verdict"]["text"],
        "seats": [(name, shown[side]["profile"]) for name, side in zip(names, sides, strict=False)],
        "recorded_at": duel.match.seats[-1].recorded_at,
        "leads_to_night": duel.kind == DuelKind.NIGHT and duel.heat_id and sight.seat is not None,
    }
    return render(request, "review/replay.html", context)


def imported_replay(request: HttpRequest, study_id: UUID) -> HttpResponse:
    record = ImportRecord(study_id)
    summary = record.story()["summary"]
    names = [  # A journal holds no names.
        str(MACHINE_NAMES.get(seat["source"], _("Player %(number)s") % {"number": number}))
        for number, seat in enumerate(summary["seats"], start=1)
    ]
    match record.manifest().get("bench"):
        case {"policy": str(policy), "seat": 0} if summary["seats"][0]["source"] == Source.SCRIPTED:
            names[0] = policy if POLICY_NAME.fullmatch(policy) else names[0]
    heading = _outcome(summary, names) if summary["ended"] else _("An unfinished game")
    if summary["switched"]:
        names[1] = _("Jev, then the engine")
    page = {"api": f"/api/v1/imports/{study_id}", "names": names, "seat": None}
    context = {
        "record_id": study_id,
        "format": analysis.format_of(summary),
        "page": page | CONSTANTS,
        "heading": heading,
        "seats": [(name, None) for name in names],
        "recorded_at": parse_datetime(summary["seats"][-1].get("recorded_at") or ""),
        "chosen_seed": record.manifest().get("chosenSeed"),
    }
    return render(request, "review/replay.html", context)


def _outcome(summary: Json, names: list[str]) -> str:
    ends = [
        outcomes.End(name, seat["status"], seat["moves"], seat["score"])
        for name, seat in zip(names, summary["seats"], strict=True)
    ]
    goal, is_forfeit = analysis.format_of(summary).goal, summary["status"] != Status.FINISHED
    return outcomes.sentence(ends, goal, summary["winner"], is_forfeit=is_forfeit)


@ensure_csrf_cookie
def own_deck(request: HttpRequest) -> HttpResponse:
    player = caller_of(request)
    page = {"cards": deck.cards_of(player), "due": deck.due(player).count()} if player else {}
    return render(request, "review/deck.html", {"page": with_reasons_in_words(page)})


@ensure_csrf_cookie
def open_bundle(request: HttpRequest) -> HttpResponse:
    limits = {"largest_bytes": imports.LARGEST_BYTES, "largest_replay": verse.LARGEST_BYTES}
    return render(request, "review/open.html", limits)


def duel_picture(request: HttpRequest, duel_id: UUID) -> HttpResponse:
    """What a link unfurls with: the boards and the verdict, as a stranger may see them."""
    sight = sight_of(Duel.objects.with_players().find(duel_id), None)
    PICTURES.spend(client_address(request))
    duel, verdict = sight.duel, verdict_of(sight)
    sides = tuple((sight.name_of(seat), board) for seat, board in enumerate(sight.boards()))
    drawn = picture.draw(sides, verdict.text, verdict.winner, duel.format)
    return HttpResponse(drawn, content_type="image/png")
