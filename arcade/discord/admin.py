from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.admin import ModelAdmin

from arcade.discord.models import Channel, Server


@admin.register(Server)
class ServerAdmin(ModelAdmin):
    list_display = ["id", "name"]
    list_editable = ["name"]

    def get_readonly_fields(self, request: HttpRequest, obj: Server | None = None) -> list[str]:
        return ["id"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Server | None = None) -> bool:
        return False  # Its boards would go with it.


@admin.register(Channel)
class ChannelAdmin(ModelAdmin):
    list_display = ["__str__", "server", "id", "can_launch", "approved"]
    list_editable = ["approved"]
    list_select_related = ["server"]
    ordering = ["approved", "server", "name"]
    actions = ["approve"]

    @admin.display(boolean=True, description="/2048 works")
    def can_launch(self, channel: Channel) -> bool:
        return channel.is_approved

    @admin.action(description="Approve the selected channels", permissions=["change"])
    def approve(self, request: HttpRequest, channels: QuerySet[Channel]) -> None:
        self.message_user(request, f"Approved: {channels.update(approved=True)}.")

    def get_readonly_fields(self, request: HttpRequest, obj: Channel | None = None) -> list[str]:
        return ["id", "server"] if obj else []

    def has_delete_permission(self, request: HttpRequest, obj: Channel | None = None) -> bool:
        return False  # Withdraw its approval instead, which keeps its board.
