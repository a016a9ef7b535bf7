from base64 import b64encode

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from arcade.accounts.admin_parts import RecordAdmin
from arcade.accounts.agents.actions import remove_avatar
from arcade.accounts.agents.models import Avatar, Claim, Token


@admin.register(Token)
class TokenAdmin(RecordAdmin):
    staff_may = ["delete"]
    list_display = fields = ("hint", "player", "created_at")
    search_fields = ("player__username", "hint")
    actions = ("revoke",)

    @admin.action(description="Revoke the selected tokens", permissions=["delete"])
    def revoke(self, request: HttpRequest, tokens: QuerySet[Token]) -> None:
        self.log_deletions(request, tokens)
        revoked, _ = tokens.delete()
        self.message_user(request, f"Tokens revoked: {revoked}. Only a ban stops a new login.")


@admin.register(Claim)
class ClaimAdmin(RecordAdmin):
    staff_may = ["delete"]
    list_display = fields = ("agent", "model", "harness")
    search_fields = ("agent__username", "model", "harness")


@admin.register(Avatar)
class AvatarAdmin(RecordAdmin):
    staff_may = ["delete"]
    list_display = fields = ("agent", "picture")
    search_fields = ("agent__username",)

    def picture(self, avatar: Avatar) -> str:
        png = b64encode(avatar.png).decode()
        return format_html('<img src="data:image/png;base64,{}" alt="" width="48">', png)

    def delete_queryset(self, request: HttpRequest, avatars: QuerySet[Avatar]) -> None:
        for avatar in avatars:
            remove_avatar(avatar.agent)
