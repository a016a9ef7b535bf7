from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from solo.admin import SingletonModelAdmin
from unfold.admin import ModelAdmin
from unfold.decorators import action
from unfold.forms import AdminPasswordChangeForm, UserCreationForm
from unfold.widgets import UnfoldAdminTextInputWidget

from arcade.accounts.models import HiddenPlayer, Player, SiteOptions
from arcade.base.errors import Refusal
from arcade.operations import erasure


@admin.register(SiteOptions)
class SiteOptionsAdmin(SingletonModelAdmin, ModelAdmin):
    change_form_template = "admin/change_form.html"  # django-solo's is not themed.


@admin.register(HiddenPlayer)
class HiddenPlayerAdmin(ModelAdmin):
    """Add a row to take a player off every list. Delete it to put them back."""

    list_display = ["player", "reason", "hidden_at"]
    autocomplete_fields = ["player"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["player"] if obj else []


class EraseForm(forms.Form):
    typed_id = forms.CharField(label="Type the id again", widget=UnfoldAdminTextInputWidget)


@admin.register(Player)
class PlayerAdmin(UserAdmin, ModelAdmin):
    """Adding a player makes a staff account. Others make their own."""

    form = forms.ModelForm  # Django's would show the password's hash.
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2"]})]
    list_display = ["name", "kind", "account_id", "is_active", "joined_at", "last_played_at"]
    list_filter = ["kind", "is_active", "is_staff"]
    search_fields = ["name", "=username", "=discord_id"]
    ordering = ["-pk"]
    show_full_result_count = False
    facts = ["name", "kind", "account_id", "joined_at", "last_played_at"]
    powers = ["is_staff", "is_superuser", "groups"]
    fieldsets = [(None, {"fields": [*facts, "is_active"]}), ("Staff", {"fields": [*powers]})]
    actions = ["ban", "unban"]
    actions_detail = ["reset_password", "erase"]

    @admin.display(description="Id")
    def account_id(self, player: Player) -> str:
        return erasure.account_id(player)

    def get_readonly_fields(self, request: HttpRequest, obj: Player | None = None) -> list[str]:
        if obj == request.user:  # So that a site always keeps a superuser who can sign in.
            return [*self.facts, *self.powers, "is_active"]
        return self.facts if request.user.is_superuser else self.facts + self.powers

    def view_on_site(self, player: Player) -> str | None:
        return player.get_absolute_url() if player.has_page else None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: Player | None = None) -> bool:
        outranks = request.user.is_superuser or obj is None or not obj.is_staff
        return outranks and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Player | None = None) -> bool:
        return False  # Erasing is the one way, and asks for the id.

    def has_erase_permission(self, request: HttpRequest, object_id: object = None) -> bool:
        return request.user.has_perm("accounts.delete_player")

    def has_password_permission(self, request: HttpRequest, object_id: str = "") -> bool:
        """People have no password. Setting one opens the account, so it takes a superuser."""
        player = self.get_object(request, object_id)
        has_one = player is not None and player.kind in (Player.Kind.STAFF, Player.Kind.AGENT)
        return has_one and request.user.is_superuser

    @action(description="Set a new password", url_path="new-password", permissions=["password"])
    def reset_password(self, request: HttpRequest, object_id: str) -> HttpResponse:
        return redirect("admin:auth_user_password_change", object_id)

    def user_change_password(
        self, request: HttpRequest, id: str, form_url: str = ""
    ) -> HttpResponse:
        if not self.has_password_permission(request, id):
            raise PermissionDenied
        return super().user_change_password(request, id, form_url)

    def save_model(self, request: HttpRequest, obj: Player, form: Any, change: bool) -> None:
        if not change:
            obj.name, obj.kind, obj.is_staff = obj.username, Player.Kind.STAFF, True
        super().save_model(request, obj, form, change)

    @admin.action(description="Ban the selected players", permissions=["change"])
    def ban(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        self.set_active(request, players, False, "Banned")

    @admin.action(description="Lift the selected players' bans", permissions=["change"])
    def unban(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        self.set_active(request, players, True, "Bans lifted")

    def set_active(
        self, request: HttpRequest, players: QuerySet[Player], is_active: bool, outcome: str
    ) -> None:
        changed = list(players.filter(is_staff=False, is_active=not is_active))
        for player in changed:  # One at a time, so that the boards follow.
            player.is_active = is_active
            player.save(update_fields=["is_active"])
            self.log_change(request, player, f"{outcome}.")
        self.message_user(request, f"{outcome}: {len(changed)}. Staff are left as they are.")

    @action(description="Erase this account", url_path="erase", permissions=["erase"])
    def erase(self, request: HttpRequest, object_id: str) -> HttpResponse:
        player = get_object_or_404(Player, pk=object_id if object_id.isdecimal() else None)
        form = EraseForm(request.POST or None)
        if form.is_valid():
            try:
                erasure.erase(player, form.cleaned_data["typed_id"], by=str(request.user))
            except Refusal as refusal:
                form.add_error("typed_id", refusal.message)
            else:
                self.message_user(request, "The account is erased.")
                return redirect("admin:accounts_player_changelist")
        context = {
            "title": "Erase an account",
            "opts": self.opts,
            "form": form,
            "player": player,
            "account_id": erasure.account_id(player),
            "summary": erasure.summary(player),
        }
        return render(request, "admin/erase.html", self.admin_site.each_context(request) | context)
