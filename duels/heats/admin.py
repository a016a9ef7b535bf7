"""Nothing here saves a row as a form read it: each change is an action, which points follow."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from arcade.accounts.admin_parts import RecordAdmin, admin_link, apply_to_each
from arcade.flows import organising, places
from duels.heats.models import Finish, Member, Night
from duels.heats.models.finishes import NO_REASON


class MadeByPlay(RecordAdmin):
    staff_may = ["change"]  # Only retention and erasure delete.

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        pass


def link_to_list(model: str, text: str, **filters: object) -> str:
    page = reverse(f"admin:heats_{model}_changelist", query=filters)
    return format_html('<a class="admin-link" href="{}">{}</a>', page, text)


@admin.register(Night)
class NightAdmin(MadeByPlay):
    list_display = ["starts_at", "title", "made_by", "channel", "players", "results", "ended_at"]
    list_select_related = ["maker", "channel"]
    list_per_page = 20
    ordering = ["-starts_at"]
    fields = readonly_fields = [*list_display, "heat_count"]
    actions = ["end"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Night]:
        members = Member.objects.filter(night=OuterRef("pk")).values("night")
        joined = Subquery(members.annotate(count=Count("pk")).values("count"))
        return super().get_queryset(request).annotate(joined=joined)

    def made_by(self, night: Night) -> str:
        return admin_link(night.maker)

    def players(self, night: Any) -> str:
        return link_to_list("member", f"{night.joined or 0} joined", night=night.pk)

    def results(self, night: Night) -> str:
        return link_to_list("finish", "Heat by heat", member__night=night.pk)

    @admin.action(description="End the selected nights", permissions=["change"])
    def end(self, request: HttpRequest, chosen: QuerySet[Night]) -> None:
        for night in chosen:
            organising.end_as_staff(night.id)


@admin.register(Member)
class MemberAdmin(MadeByPlay):
    list_display = fields = readonly_fields = ["name", "account", "night", "points", "removed"]
    list_display_links = None
    list_filter = ["removed"]
    list_select_related = ["player", "night"]
    search_fields = ["guest_name", "player__name", "=player__discord_id"]
    actions = ["take_off", "put_back"]

    @admin.action(description="Take the selected players off their nights", permissions=["change"])
    def take_off(self, request: HttpRequest, chosen: QuerySet[Member]) -> None:
        chosen = chosen.filter(removed_by_staff=False)
        apply_to_each(self, request, chosen, "Taken off", organising.remove_as_staff)

    @admin.action(description="Put the selected players back", permissions=["change"])
    def put_back(self, request: HttpRequest, chosen: QuerySet[Member]) -> None:
        put_back = partial(organising.remove_as_staff, removed=False)
        apply_to_each(self, request, chosen.filter(removed=True), "Put back", put_back)


class ResultFilter(admin.SimpleListFilter):
    title = parameter_name = "kind"
    kinds = {
        "daily": Q(heat__day__isnull=False),
        "night": Q(member__isnull=False),
        "counted game": Q(heat=None),
        "struck": Q(struck_because__gt=""),
        "held or reported": Q(pk__in=Finish.objects.awaiting_host()),
    }

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name.capitalize()) for name in self.kinds]

    def queryset(self, request: HttpRequest, finishes: QuerySet[Finish]) -> QuerySet[Finish]:
        return finishes.filter(self.kinds.get(self.value() or "", Q()))


@admin.register(Finish)
class FinishAdmin(MadeByPlay):
    list_display = ["result", "account", "played_in", "doubts", "struck_because"]
    list_filter = [ResultFilter]
    list_select_related = ["player", "member", "heat__nightheat__night"]
    search_fields = ["member__guest_name", "player__name", "=player__discord_id"]
    readonly_fields = ["result", "account", "played_in", "doubts", "seconds", "replay"]
    fields = ["struck_because", "allowed", *readonly_fields]
    actions = ["strike", "restore", "allow"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Finish]:
        shown = ("reports__reporter", "rulings__server", "copy_of")
        return super().get_queryset(request).prefetch_related(*shown)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup == "member__night" or super().lookup_allowed(lookup, value, request)

    def result(self, finish: Finish) -> str:
        return str(finish)

    def played_in(self, finish: Finish) -> str:
        if not finish.heat:
            return link_to_list("finish", "A counted game", kind="counted game")
        if not finish.member:
            return link_to_list("finish", f"Daily of {finish.heat.day}", heat=finish.heat_id)
        heat, name = finish.heat.nightheat, finish.member.guest_name
        text = f"{heat.night}, heat {heat.number}{f', as {name}' if name else ''}"
        return link_to_list("finish", text, heat=finish.heat_id)

    def doubts(self, finish: Finish) -> str:
        state = "Held" if finish.is_held else "Held, and then allowed"
        held = [f"{state}: {finish.get_held_for_display()}."] if finish.held_for else []
        if original := finish.copy_of:
            held.append(f"It repeats {original.name}'s: {original}.")
        reports = [f"{each.reporter} reports: {each.reason}" for each in finish.reports.all()]
        rulings = [f"{each} in {each.server}." for each in finish.rulings.all()]
        return format_html_join("", "<p><bdi>{}</bdi></p>", zip([*held, *reports, *rulings]))

    def replay(self, finish: Finish) -> str:
        if not finish.replay_url:
            return "It is private, deleted, or in a heat that is still on."
        return format_html('<a class="admin-link" href="{}">Open the replay</a>', finish.replay_url)

    def save_model(self, request: HttpRequest, obj: Finish, form: Any, change: bool) -> None:
        places.judge(obj, **{name: form.cleaned_data[name] for name in form.changed_data})

    @admin.action(description="Strike the selected results", permissions=["change"])
    def strike(self, request: HttpRequest, chosen: QuerySet[Finish]) -> None:
        strike = partial(places.judge, struck_because=NO_REASON)
        apply_to_each(self, request, chosen.filter(struck_because=""), "Struck", strike)

    @admin.action(description="Restore the selected results", permissions=["change"])
    def restore(self, request: HttpRequest, chosen: QuerySet[Finish]) -> None:
        restore = partial(places.judge, struck_because="")
        apply_to_each(self, request, chosen.exclude(struck_because=""), "Restored", restore)

    @admin.action(description="Allow the selected held or reported results", permissions=["change"])
    def allow(self, request: HttpRequest, chosen: QuerySet[Finish]) -> None:
        apply_to_each(self, request, chosen, "Allowed", partial(places.judge, allowed=True))
