from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.admin import UserAdmin
from django.core.exceptions import PermissionDenied
from django.db.models import Prefetch, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, re_path
from solo.admin import SingletonModelAdmin
from unfold.admin import ModelAdmin
from unfold.decorators import action
from unfold.forms import AdminPasswordChangeForm, UserCreationForm

from arcade.accounts import sanctions
from arcade.accounts.admin_parts import admin_link, apply_to_each
from arcade.accounts.models import HiddenPlayer, Player, SiteOptions
from arcade.base.errors import Refusal
from arcade.operations import erasure
from arcade.operations.admin.player_page import MEASURES, Measure, made_by, record_of
from duels.heats.models import Member


@admin.register(SiteOptions)
class SiteOptionsAdmin(SingletonModelAdmin, ModelAdmin):
    change_form_template = "admin/change_form.html"  # django-solo's is not themed.


@admin.register(HiddenPlayer)
class HiddenPlayerAdmin(ModelAdmin):
    """Add a row to take a player off every list. Delete it to put them back."""

    list_display = ["reason", "who", "hidden_at"]
    list_select_related = ["player"]
    search_fields = ["player__name", "=player__discord_id", "reason"]
    raw_id_fields = ["player"]  # Chosen from the list of players, where namesakes differ.

    @admin.display(description="Player")
    def who(self, hiding: HiddenPlayer) -> str:
        return admin_link(hiding.player)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["player"] if obj else []


@admin.register(Player)
class PlayerAdmin(UserAdmin, ModelAdmin):
    """Adding a player makes a staff account. Others make their own."""

    form = forms.ModelForm  # Django's would show the password's hash.
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2"]})]
    list_display = ["name", "account_id", "at_nights", "kind", "standing", "last_played_at"]
    list_filter = ["kind", "is_active", ("hidden", admin.EmptyFieldListFilter), "is_staff"]
    search_fields = ["name", "^username", "=discord_id", "nights__guest_name"]
    search_help_text = "A name, a name used at a night, or an id"
    ordering = ["-pk"]
    show_full_result_count = False
    powers = ["is_staff", "is_superuser", "groups"]
    fieldsets = [("Staff", {"fields": [*powers]})]
    change_form_outer_before_template = "admin/player.html"
    actions = ["ban", "unban"]
    actions_detail = ["reset_password"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        named = Prefetch("nights", Member.objects.exclude(guest_name=""), to_attr="named_at")
        return super().get_queryset(request).select_related("hidden").prefetch_related(named)

    @admin.display(description="Id")
    def account_id(self, player: Player) -> str:
        return player.account_id

    @admin.display(description="At nights")
    def at_nights(self, player: Any) -> str:
        return ", ".join(dict.fromkeys(member.guest_name for member in player.named_at))

    def standing(self, player: Player) -> str:
        marks = {"Banned": not player.is_active, "Hidden": hasattr(player, "hidden")}
        return ", ".join(mark for mark, applies in marks.items() if applies)

    def get_urls(self) -> list[URLPattern]:
        route = rf"^(?P<object_id>[0-9]+)/(?P<name>{'|'.join(MEASURES)})/$"
        view = self.admin_site.admin_view(self.measure_view)
        return [re_path(route, view, name="accounts_player_measure"), *super().get_urls()]

    def get_readonly_fields(self, request: HttpRequest, obj: Player | None = None) -> list[str]:
        # Nobody changes their own, so that a site always keeps a superuser who can sign in.
        return [] if request.user.is_superuser and obj != request.user else self.powers

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if player := context["original"]:
            may_save = not self.get_readonly_fields(request, player)
            is_agent = player.kind == Player.Kind.AGENT
            context |= record_of(player) | {
                "measures": self.measures_for(request, player),
                "made": made_by(player, request.user.has_perm) if is_agent else [],
                "show_save": may_save,
                "show_save_and_continue": False,
                "show_save_and_add_another": False,
            }
        return super().render_change_form(request, context, *args, **kwargs)

    def measures_for(self, request: HttpRequest, player: Player) -> dict[str, Measure]:
        if player == request.user or (player.is_staff and not request.user.is_superuser):
            return {}
        return {
            name: measure
            for name, measure in MEASURES.items()
            if measure.applies(player) and request.user.has_perm(measure.permission)
        }

    def view_on_site(self, player: Player) -> str | None:
        return player.get_absolute_url() if player.has_page else None

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    def has_change_permission(self, request: HttpRequest, obj: Player | None = None) -> bool:
        outranks = request.user.is_superuser or obj is None or not obj.is_staff
        return outranks and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Player | None = None) -> bool:
        return False  # Erasing is the one way, and asks for the id.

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
        if change:  # The rest may have moved on since it was read.
            obj.save(update_fields=["is_staff", "is_superuser"])
        else:
            obj.name, obj.kind, obj.is_staff = obj.username, Player.Kind.STAFF, True
            obj.save()

    @admin.action(description="Ban the selected players, other than staff", permissions=["change"])
    def ban(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        players = players.filter(is_staff=False, is_active=True)
        apply_to_each(self, request, players, "Banned", sanctions.ban)

    @admin.action(description="Lift the selected players' bans", permissions=["change"])
    def unban(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        players = players.filter(is_staff=False, is_active=False)
        apply_to_each(self, request, players, "Bans lifted", partial(sanctions.ban, lifted=True))

    def measure_view(self, request: HttpRequest, object_id: str, name: str) -> HttpResponse:
        measure = MEASURES[name]
        if not request.user.has_perm(measure.permission):
            raise PermissionDenied
        if not (player := self.get_object(request, object_id)):
            raise Http404
        if name not in self.measures_for(request, player):  # As when someone else got there first.
            self.message_user(request, "That cannot be done to this player now.", messages.WARNING)
            return redirect("admin:accounts_player_change", object_id)
        form = measure.form(request.POST if request.method == "POST" else None)
        if form.is_valid():
            try:
                return self.take_measure(request, player, name, form.cleaned_data)
            except Refusal as refusal:
                form.add_error(None, refusal.message)
        context = {
            "title": measure.label,
            "opts": self.opts,
            "form": form,
            "player": player,
            "measure": measure,
            "summary": erasure.summary(player) if name == "erase" else "",
        }
        return render(
            request, "admin/measure.html", self.admin_site.each_context(request) | context
        )

    def take_measure(
        self, request: HttpRequest, player: Player, name: str, answers: dict[str, str]
    ) -> HttpResponse:
        match name:
            case "hide":
                sanctions.hide(player, answers["reason"])
            case "unhide":
                sanctions.unhide(player)
            case "ban" | "unban":
                sanctions.ban(player, lifted=name == "unban")
            case "erase":
                erasure.erase(player, answers["typed_id"], by=str(request.user))
        self.message_user(request, done := f"{MEASURES[name].done}.")
        if name == "erase":
            return redirect("admin:accounts_player_changelist")
        self.log_change(request, player, done)
        return redirect("admin:accounts_player_change", player.pk)
