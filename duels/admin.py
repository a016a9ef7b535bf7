from typing import Any

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.http import HttpRequest, StreamingHttpResponse
from unfold.decorators import action

from arcade.accounts.admin_parts import RecordAdmin
from arcade.base.errors import NotFound
from duels.game.rules.match import Status
from duels.models import Duel
from duels.viewing import downloads
from duels.viewing.in_play import is_live
from duels.viewing.secrecy import Sight, horizon

MOST_NAMED = 20


def as_spectator(duel: Duel) -> Sight:
    """Staff may be playing too, so they see every duel, but no further than anyone else."""
    return Sight(duel, None, horizon(duel, None))


class StatusFilter(admin.SimpleListFilter):
    title = parameter_name = "status"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name.capitalize()) for name in ["live", *Status, "paused", "invalid"]]

    def queryset(self, request: HttpRequest, duels: QuerySet[Duel]) -> QuerySet[Duel]:
        special = {
            "live": duels.filter(is_live()),
            "paused": duels.exclude(pause=""),
            "invalid": duels.filter(verified=False),
        }
        plain = {status.value: duels.filter(status=status) for status in Status}
        return (plain | special).get(self.value() or "", duels)


@admin.register(Duel)
class DuelAdmin(RecordAdmin):
    staff_may = ["change", "delete"]
    list_display = ["started_at", "players", "level", "status", "scores", "ladder", "keep"]
    list_filter = [StatusFilter, "ladder", "keep", "published"]
    list_select_related = ["invited"]
    search_fields = ["=id", "seats__player__name"]
    ordering = ["-started_at"]
    readonly_fields = [
        *(
            "id",
            "players",
            "rules",
            "level",
            "move_cap",
            "day",
            "ladder",
            "channel",
            "status",
            "scores",
        ),
        *("pause_cause", "started_at", "ended_at", "verified", "published", "visibility"),
        "commitment",
        "chosen_seed",
    ]
    fields = ["keep", *readonly_fields]
    actions_detail = ["download"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Duel]:
        return super().get_queryset(request).with_players()

    def view_on_site(self, duel: Duel) -> str | None:
        return duel.get_absolute_url() if duel.is_public else None

    def players(self, duel: Duel) -> str:
        names = (duel.name_of(seat, duel.player_in(seat)) for seat in range(duel.kind.seats))
        return " against ".join(f"\u2068{name}\u2069" for name in names)

    def scores(self, duel: Duel) -> str:
        return " to ".join(f"{board.score:,}" for board in as_spectator(duel).boards())

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Django would filter by any column, and so answer questions about the hidden board.
        return "\0" not in "".join(value) and lookup in (
            "status",
            "ladder__exact",
            "keep__exact",
            "published__exact",
        )

    def save_model(self, request: HttpRequest, duel: Duel, form: Any, change: bool) -> None:
        duel.save(update_fields=["keep"])  # The rest may have moved on since it was read.

    def has_download_permission(self, request: HttpRequest, object_id: object = None) -> bool:
        return self.has_view_permission(request)

    @action(description="Download the bundle", url_path="bundle", permissions=["download"])
    def download(self, request: HttpRequest, object_id: str) -> StreamingHttpResponse:
        if (duel := self.get_object(request, object_id)) is None:
            raise NotFound
        return downloads.bundle_response(as_spectator(duel))

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[Any, Any, Any, Any]:
        """Counts only: Django would load and list each event."""
        chosen = Duel.objects.filter(pk__in=[duel.pk for duel in objs])
        kept = chosen.exclude(pk__in=Duel.objects.deletable())
        protected = [
            f"{duel} is unfinished, unverified, marked to keep, on a leaderboard, or in a race "
            "that others are still playing."
            for duel in kept[:MOST_NAMED]
        ]
        events = 0 if protected else chosen.aggregate(count=Sum("seq", default=0))["count"]
        counts = {"duels": chosen.count(), "journal events": events}
        return [str(duel) for duel in chosen[:MOST_NAMED]], counts, set(), protected

    def delete_queryset(self, request: HttpRequest, duels: Any) -> None:
        for chosen in duels:
            with transaction.atomic():
                if duel := Duel.objects.deletable().locked().filter(pk=chosen.pk).first():
                    duel.delete()
