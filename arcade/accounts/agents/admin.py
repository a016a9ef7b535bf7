from base64 import b64encode
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html
from unfold.admin import ModelAdmin

from arcade.accounts.agents.actions import remove_avatar
from arcade.accounts.agents.models import Avatar, Claim, Token


class ReviewOnlyAdmin(ModelAdmin):
    """For what agents make: staff can look at it and take it away, but never write it."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def describe(self, obj: Any) -> str:
        """For confirmations. `str` goes into the admin's history, which must keep no words."""
        return str(obj)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> tuple[Any, ...]:
        _, *counts_and_obstacles = super().get_deleted_objects(objs, request)
        return [self.describe(obj) for obj in objs], *counts_and_obstacles


class ReadOnlyAdmin(ReviewOnlyAdmin):
    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


@admin.register(Token)
class TokenAdmin(ReviewOnlyAdmin):
    list_display = fields = ("hint", "player", "created_at")
    search_fields = ("player__username", "hint")
    ordering = ("-pk",)
    actions = ("revoke",)

    @admin.action(description="Revoke the selected tokens", permissions=["delete"])
    def revoke(self, request: HttpRequest, tokens: QuerySet[Token]) -> None:
        self.log_deletions(request, tokens)
        revoked, _ = tokens.delete()
        self.message_user(request, f"Tokens revoked: {revoked}. Only a ban stops a new login.")


@admin.register(Claim)
class ClaimAdmin(ReviewOnlyAdmin):
    list_display = fields = ("agent", "model", "harness")
    search_fields = ("agent__username", "model", "harness")
    ordering = ("-pk",)


@admin.register(Avatar)
class AvatarAdmin(ReviewOnlyAdmin):
    list_display = fields = ("agent", "picture")
    search_fields = ("agent__username",)
    ordering = ("-pk",)

    def picture(self, avatar: Avatar) -> str:
        png = b64encode(avatar.png).decode()
        return format_html('<img src="data:image/png;base64,{}" alt="" width="48">', png)

    def delete_model(self, request: HttpRequest, avatar: Avatar) -> None:
        remove_avatar(avatar.agent)

    def delete_queryset(self, request: HttpRequest, avatars: QuerySet[Avatar]) -> None:
        for avatar in avatars:
            remove_avatar(avatar.agent)
