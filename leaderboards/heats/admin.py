from typing import Any

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest
from unfold.admin import ModelAdmin, TabularInline

from leaderboards.heats import nights
from leaderboards.heats.models import Member, Night


class Members(TabularInline):
    """Staff can take a name off a podium."""

    model = Member
    fields = ["player", "guest_name", "points", "removed"]
    readonly_fields = ["player", "guest_name", "points"]
    can_delete = False
    max_num = 0


@admin.register(Night)
class NightAdmin(ModelAdmin):
    list_display = ["starts_at", "maker", "channel", "players", "ended_at"]
    list_select_related = ["maker", "channel"]
    ordering = ["-starts_at"]
    fields = readonly_fields = ["starts_at", "maker", "channel", "heat_count", "ended_at"]
    inlines = [Members]
    actions = ["end"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Night]:
        return super().get_queryset(request).annotate(players=Count("members"))

    def players(self, night: Any) -> int:
        return night.players

    @admin.action(description="End the selected nights", permissions=["change"])
    def end(self, request: HttpRequest, chosen: QuerySet[Night]) -> None:
        for night in chosen:
            nights.end_as_staff(night.id)

    def save_model(self, request: HttpRequest, night: Night, form: Any, change: bool) -> None:
        pass  # Only its members can be edited, and it may have moved on since it was read.

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, night: Night | None = None) -> bool:
        return False  # Retention does that.
