from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from arcade.accounts.admin_parts import RecordAdmin
from duels.review import climbs
from duels.review.models import LikeMaster


@admin.register(LikeMaster)
class LikeMasterAdmin(RecordAdmin):
    """Only a list. Whatever staff decide, they do on the player's own page."""

    list_display = ["name", "agreement", "close_calls", "pace", "summits"]
    list_before_template = "review/like_master.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return climbs.like_master(LikeMaster.objects.all()).order_by("-agreement")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Players like master", "rule": climbs})

    @admin.display(ordering="agreement")
    def agreement(self, row: Any) -> str:
        return f"{row.agreement:.0f}%"

    @admin.display(ordering="close_calls")
    def close_calls(self, row: Any) -> int:
        return row.close_calls

    @admin.display(ordering="pace")
    def pace(self, row: Any) -> str:
        return f"{row.pace:,.0f} ms a move"

    @admin.display(description="Summits reached")
    def summits(self, row: Any) -> str:
        return f"{row.reached} of {row.played}"

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        return redirect("admin:accounts_player_change", object_id)
