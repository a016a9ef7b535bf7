from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Min, Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.html import format_html
from unfold.decorators import action
from unfold.widgets import UnfoldAdminTextInputWidget

from arcade.accounts.admin_parts import RecordAdmin
from blocks import moderation
from blocks.models import Builder, ChatLine, ErasedBuilder, Sign, StatusUpdate


class AuthorFilter(admin.SimpleListFilter):
    """Offers the latest authors. Any other is a click on their name in the list."""

    title = parameter_name = "author"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        latest = model_admin.get_queryset(request).order_by("-pk").values_list("builder", flat=True)
        ids = [self.chosen, *list(dict.fromkeys(latest[:2000]))[:30]]
        authors = Builder.objects.filter(id__in=ids).order_by("player__name")
        return [(str(pk), name) for pk, name in authors.values_list("id", "player__name")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(builder=self.chosen) if self.value() else queryset

    @property
    def chosen(self) -> int:
        value = self.value() or ""
        return int(value) if value.isdecimal() and len(value) < 10 else 0


class WordsAdmin(RecordAdmin):
    staff_may = ["delete"]
    search_fields = ["text", "builder__player__username"]
    list_filter = [AuthorFilter]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).select_related("builder__player")

    def author(self, words: ChatLine | StatusUpdate | Sign) -> str:
        return format_html('<a href="?author={}">{}</a>', words.builder_id, words.builder)

    def describe(self, words: ChatLine | StatusUpdate | Sign) -> str:
        return f"{words} by {words.builder}: “{words.text}”"

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        moderation.remove_words(queryset)


@admin.register(ChatLine)
class ChatLineAdmin(WordsAdmin):
    list_display = ["text", "author", "said_at"]


@admin.register(StatusUpdate)
class StatusUpdateAdmin(WordsAdmin):
    list_display = ["text", "author", "stars", "score", "written_at"]


@admin.register(Sign)
class SignAdmin(WordsAdmin):
    list_display = ["text", "author", "at", "written_at"]
    fields = ["text", "builder", "at", "written_at"]
    ordering = ["-written_at"]

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        moderation.remove_signs(queryset)


class RollBackForm(forms.Form):
    since = forms.DateTimeField(
        label="Undo changes made since (UTC)",
        widget=UnfoldAdminTextInputWidget({"type": "datetime-local"}),
    )


class AuthorAdmin(RecordAdmin):
    """For those whose changes can be rolled back. Deleting one would undo nothing."""

    actions_row = actions_detail = ["roll_back"]

    def has_roll_back_permission(self, request: HttpRequest, object_id: object = None) -> bool:
        return request.user.has_perm("blocks.change_builder")

    @action(description="Roll back changes", url_path="roll-back", permissions=["roll_back"])
    def roll_back(self, request: HttpRequest, object_id: str) -> HttpResponse:
        builder = get_object_or_404(self.model, pk=object_id if object_id.isdecimal() else None)
        an_hour_ago = timezone.now() - timedelta(hours=1)
        form = RollBackForm(request.POST or None, initial={"since": f"{an_hour_ago:%FT%R}"})
        if form.is_valid():
            since = form.cleaned_data["since"]
            count, skipped = moderation.roll_back(builder, since)
            outcome = f"Rolled back {count:,} blocks changed by {builder} since {since:%F %R} UTC."
            if skipped:
                outcome += f" Left {skipped:,} as they are, which others have changed since."
            self.log_change(request, builder, outcome)
            self.message_user(request, outcome)
            return redirect(f"admin:blocks_{self.opts.model_name}_changelist")
        context = {"form": form, "opts": self.opts, "title": f"Roll back {builder}’s changes"}
        return render(
            request, "blocks/roll_back.html", self.admin_site.each_context(request) | context
        )


@admin.register(Builder)
class BuilderAdmin(AuthorAdmin):
    list_display = ["player", "score", "placed", "mined", "at", "last_seen"]
    fields = ["player", "score", "placed", "mined", "crafted", "at", "inventory", "last_seen"]
    search_fields = ["player__username"]
    ordering = ["-score", "id"]

    def view_on_site(self, builder: Builder) -> str | None:
        return builder.get_absolute_url() if builder.player.is_active else None


@admin.register(ErasedBuilder)
class ErasedBuilderAdmin(AuthorAdmin):
    list_display = fields = ["id", "first_change", "erased_at", "score"]
    ordering = ["-id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        erased = super().get_queryset(request).annotate(began_at=Min("changes__made_at"))
        return erased.filter(began_at__isnull=False)

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return self.has_roll_back_permission(request)

    @admin.display(ordering="began_at")
    def first_change(self, erased: Any) -> datetime:
        return erased.began_at
