from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin

from arcade.accounts.admin_parts import RecordAdmin
from arcade.discord.forms import ChannelForm, ServerForm, is_id
from arcade.discord.models import Channel, Post, Server


class PlaceAdmin(ModelAdmin):
    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [name for name in ("id", "server") if obj and name in self.fields]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Only one whose id is mistyped, as earlier releases allowed. A real one has boards."""
        return bool(obj) and not is_id(obj.pk) and super().has_delete_permission(request, obj)


@admin.register(Server)
class ServerAdmin(PlaceAdmin):
    form = ServerForm
    list_display = ["id", "name", "posting", "added_itself", "may_use_jev", "suspended"]
    list_editable = ["name", "may_use_jev", "suspended"]
    list_filter = ["added_itself", "suspended"]
    search_fields = ["name", "=id"]
    list_select_related = ["posts_to"]
    fields = ["id", "name", "added_itself", "may_use_jev", "suspended"]

    @admin.display(description="posts")
    def posting(self, server: Server) -> str:
        if server.posts_stopped_by:
            return f"Stopped. {server.why_posts_stopped}"
        return f"To {server.posts_to}" if server.posts_to else "Off"


@admin.register(Post)
class PostAdmin(RecordAdmin):
    list_display = ["made_at", "server", "kind", "subject", "state"]
    list_display_links = None
    list_select_related = ["server"]

    def state(self, post: Post) -> str:
        state = "Waiting" if post.due_at else "Sent" if post.message_id else "Not sent"
        return f"{state}. {post.problem}"


@admin.register(Channel)
class ChannelAdmin(PlaceAdmin):
    form = ChannelForm
    fields = ["id", "server", "name", "approved"]
    list_display = ["__str__", "server", "id", "approval"]
    list_select_related = ["server"]
    ordering = ["approved", "server", "name"]

    def approval(self, channel: Channel) -> str:
        if not channel.server.is_active:
            return "Its server is suspended, or leaving"
        if channel.is_approved:
            return "Approved" if channel.approved else "Approved by DISCORD_ALLOWED_CHANNELS"
        # The list is one form, so this button posts with that form's CSRF token.
        return format_html(
            '<button formaction="{}" class="act">Approve</button>',
            reverse("admin:approve_channel", args=[channel.pk]),
        )

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.approve))
        approve = path("<path:channel_id>/approve/", view, name="approve_channel")
        return [approve, *super().get_urls()]

    def approve(self, request: HttpRequest, channel_id: str) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        channel = get_object_or_404(Channel, pk=channel_id)
        channel.approved, channel.withdrawn = True, False
        channel.save(update_fields=["approved", "withdrawn"])
        self.log_change(request, channel, "Approved.")
        self.message_user(request, f"/2048 now works in {channel}.")
        return redirect("admin:communities_channel_changelist")

    def save_model(self, request: HttpRequest, obj: Channel, form: Any, change: bool) -> None:
        if "approved" in form.changed_data:
            obj.withdrawn = not obj.approved
        super().save_model(request, obj, form, change)
