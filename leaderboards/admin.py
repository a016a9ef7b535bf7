from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html
from unfold.admin import ModelAdmin

from leaderboards import standings
from leaderboards.models import Result


@admin.register(Result)
class ResultAdmin(ModelAdmin):
    """A result can be hidden, and nothing else about it changed."""

    list_display = ["player", "score", "partition", "pace", "achieved_at", "hidden_because"]
    list_filter = ["partition__ladder", ("hidden_because", admin.EmptyFieldListFilter)]
    list_select_related = ["player", "partition"]
    search_fields = ["player__name", "=player__discord_id"]
    show_full_result_count = False
    readonly_fields = [
        *("player", "partition", "channel", "score", "top_tile", "rival_score", "moves", "pace"),
        *("achieved_at", "replay"),
    ]
    fields = ["hidden_because", *readonly_fields]

    @admin.display(description="Median pace", ordering="median_move_ms")
    def pace(self, result: Result) -> str:
        return f"{result.median_move_ms} ms a move"

    def replay(self, result: Result) -> str:
        if not result.replay_url:
            return "Opens when its day is over."
        if not result.duel.is_public:
            return "Its player has made it private."
        return format_html('<a href="{}">Open the replay</a>', result.replay_url)

    def save_model(self, request: HttpRequest, obj: Result, form: Any, change: bool) -> None:
        obj.save(update_fields=["hidden_because"])
        standings.refresh(obj.player)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Result | None = None) -> bool:
        return False
