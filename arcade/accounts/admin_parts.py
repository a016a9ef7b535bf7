"""What every app's admin pages share."""

from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from unfold.admin import ModelAdmin

from arcade.accounts.models import Player
from arcade.base.errors import Refusal

SHOWN_OF_AN_ID = 20  # All of a Discord id, and plenty of a guest's.


def admin_link(player: Player | None) -> str:
    """For the admin's lists. Names repeat, so it has the id too, and leads to the player's page."""
    if not player:
        return "A deleted player"
    page = reverse("admin:accounts_player_change", args=[player.pk])
    return format_html(
        '<a class="player-link" href="{}"><bdi>{}</bdi> <small>{}</small></a>',
        page,
        player.name,
        player.account_id[:SHOWN_OF_AN_ID],
    )


def apply_to_each(
    page: ModelAdmin,
    request: HttpRequest,
    rows: Iterable[Any],
    outcome: str,
    measure: Callable[[Any], object],
) -> None:
    """Each goes in the admin's history, and one that is refused does not stop the rest."""
    count = 0
    for row in rows:
        try:
            measure(row)
        except Refusal as refusal:
            page.message_user(request, f"{row}: {refusal.message}", messages.WARNING)
        else:
            page.log_change(request, row, f"{outcome}.")
            count += 1
    page.message_user(request, f"{outcome}: {count}.")


class RecordAdmin(ModelAdmin):
    """For rows that the site writes. Staff add none, and do only what `staff_may` says."""

    staff_may: list[str] = []  # Of `change` and `delete`, each of which needs its permission too.
    show_full_result_count = False
    ordering = ["-pk"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return "change" in self.staff_may and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return "delete" in self.staff_may and super().has_delete_permission(request, obj)

    def account(self, row: Any) -> str:
        return admin_link(row.player)

    def describe(self, row: Any) -> str:
        """For confirmations. `str` goes into the admin's history, which must keep no words."""
        return str(row)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[Any, ...]:
        _, *counts_and_obstacles = super().get_deleted_objects(objs, request)
        return [self.describe(row) for row in objs], *counts_and_obstacles

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        self.delete_queryset(request, self.get_queryset(request).filter(pk=obj.pk))
