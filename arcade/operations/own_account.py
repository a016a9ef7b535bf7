"""What people do with their own account: take a copy of its data, or delete it."""

import json
from collections.abc import Iterator
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import logout
from django.core.serializers.json import DjangoJSONEncoder
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import override

from arcade.accounts.agents.actions import claims_of
from arcade.accounts.callers import caller_of
from arcade.accounts.models import Player
from arcade.accounts.personal_data import DECLARED
from arcade.base import passes
from arcade.base.english import english
from arcade.base.errors import Forbidden
from arcade.base.limits import Limit
from arcade.base.progress import Progress
from arcade.base.types import Json
from arcade.operations import erasure
from duels.models import Duel
from duels.review import jobs
from duels.review.models import Job, Timing
from duels.viewing import downloads
from duels.viewing.presence import Presence
from duels.viewing.secrecy import sight_of
from duels.viewing.snapshots import snapshot

DATA_DOWNLOADS = Limit(english("downloads of your data"), 10, 3600)
ACCOUNT = (
    *("name", "kind", "discord_id", "lists_practice", "named_in_posts"),
    *("joined_at", "last_played_at", "last_login"),
)


def owner_of(request: HttpRequest) -> Player:
    if passes.offered(request.headers):
        raise Forbidden(_("This cannot be done inside Discord. Sign in to the site in a browser."))
    if not (player := caller_of(request)):
        raise Forbidden(_("This browser is not signed in, and has played no duel."))
    return player


def download_data(request: HttpRequest) -> HttpResponseBase:
    DATA_DOWNLOADS.spend(owner_of(request).pk)
    return jobs.run(request, zip_data)


@override(settings.LANGUAGE_CODE)  # As every export is.
def zip_data(job: Job, progress: Progress) -> jobs.Zip:
    assert job.owner
    zipped = TemporaryFile()  # noqa: SIM115 (It is closed once it has been stored.)
    with ZipFile(zipped, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in files_of(job.owner, progress):
            with archive.open(name, "w") as file:
                file.writelines(chunk.encode() for chunk in text)
    return jobs.Zip("tile-arcade-data.zip", zipped)


def files_of(player: Player, progress: Progress) -> Iterator[tuple[str, Iterator[str]]]:
    def as_file(name: str, content: object) -> tuple[str, Iterator[str]]:
        return name, iter([json.dumps(content, cls=DjangoJSONEncoder, indent=1)])

    account = {name: getattr(player, name) for name in ACCOUNT} | claims_of(player)
    files: Json = {"account": account}
    for declared in DECLARED:
        for place, read in (declared.download or {}).items():
            (name, part), content = place.partition(".")[::2], read(declared.rows_of(player))
            files[name] = files.get(name, {}) | {part: content} if part else content
    yield from (as_file(f"{name}.json", content) for name, content in files.items())
    duel_ids = list(Duel.objects.of(player).values_list("pk", flat=True))
    for duel_id in progress.through(english("Gathering your duels"), duel_ids, len(duel_ids)):
        if (duel := Duel.objects.filter(pk=duel_id).first()) is None:
            continue
        timing = Timing.objects.filter(duel=duel, seat=duel.own_seat(player))
        own = {"timing": list(timing.values("round", "think_ms", "reply_ms"))}
        yield as_file(f"duels/{duel.id}.json", snapshot(duel, player, Presence()) | own)
        if not duel.is_embargoed:
            yield f"bundles/{duel.id}.json", downloads.bundle_text(sight_of(duel, player))


def delete_account(request: HttpRequest) -> HttpResponse:
    player, problem = owner_of(request), None
    if request.method == "POST":
        try:
            erasure.erase(player, request.POST.get("typed_id", ""), by="the account's owner")
        except erasure.NotConfirmed:  # As from a tab that was opened under another account.
            problem = _("Nothing was deleted. Check that this is the account that you mean.")
        else:
            logout(request)
            messages.success(request, _("Your account is deleted."))
            return redirect("home")
    context = {"player": player, "problem": problem}
    return render(
        request, "operations/delete_account.html", context, status=400 if problem else 200
    )
