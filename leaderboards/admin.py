from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html

from arcade.accounts.admin_parts import RecordAdmin, admin_link
from duels.models import Ladder
from leaderboards.models import Partition, RatedDuel, Result, Rivalry
from leaderboards.scores import standings

RECENT = timedelta(days=30)
FEWEST_MEETINGS = 5


@admin.register(Result)
class ResultAdmin(RecordAdmin):
    """A result can be hidden, and nothing else about it changed. A counted game is struck among
    the finishes instead."""

    staff_may = ["change"]
    list_before_template = "leaderboards/admin_results.html"
    list_display = ["score", "account", "partition", "pace", "achieved_at", "hidden_because"]
    list_filter = ["partition__ladder", ("hidden_because", admin.EmptyFieldListFilter)]
    list_select_related = ["player", "partition"]
    search_fields = ["player__name", "=player__discord_id"]
    readonly_fields = [
        *("account", "partition", "channel", "score", "top_tile", "rival_score", "moves", "pace"),
        *("achieved_at", "replay"),
    ]
    fields = ["hidden_because", *readonly_fields]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Result]:
        of_duels = Partition.objects.exclude(ladder=Ladder.ENDLESS).values_list("pk", flat=True)
        return super().get_queryset(request).filter(partition__in=list(of_duels))

    @admin.display(description="Median pace", ordering="median_move_ms")
    def pace(self, result: Result) -> str:
        return f"{result.median_move_ms} ms a move"

    def replay(self, result: Result) -> str:
        if not result.duel.is_public:
            return "Its player has made it private."
        return format_html('<a href="{}">Open the replay</a>', result.replay_url)

    def save_model(self, request: HttpRequest, obj: Result, form: Any, change: bool) -> None:
        obj.save(update_fields=["hidden_because"])
        standings.refresh(obj.player, obj.duel_id)


@admin.register(Rivalry)
class RivalryAdmin(RecordAdmin):
    """On a small site everyone meets everyone often, so this is a place to look, and no proof."""

    list_display = ["account", "against", "meetings", "won", "share", "rated_at"]
    list_display_links = None
    list_select_related = ["player", "rival"]
    search_fields = ["player__name", "=player__discord_id"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        recent = RatedDuel.objects.filter(rated_at__gt=timezone.now() - RECENT)
        # Grouped here, since either database would read every line to group a month's.
        pairs = defaultdict(list)
        for line, *pair in recent.exclude(rival=None).values_list("pk", "player", "rival"):
            pairs[tuple(pair)].append(line)
        latest = [max(lines) for lines in pairs.values() if len(lines) >= FEWEST_MEETINGS]
        own = recent.filter(player=OuterRef("player")).values("player")
        between = own.filter(rival=OuterRef("rival"))
        counts = {
            "played": own.annotate(lines=Count("pk")),
            "met": between.annotate(lines=Count("pk")),
            "wins": between.annotate(lines=Count("pk", filter=Q(outcome="win"))),
        }
        return (
            Rivalry.objects.filter(pk__in=latest)
            .annotate(**{name: Subquery(rows.values("lines")) for name, rows in counts.items()})
            .order_by("-wins")
        )

    def against(self, line: Rivalry) -> str:
        return admin_link(line.rival)

    @admin.display(description="Rated duels between them in 30 days", ordering="met")
    def meetings(self, line: Any) -> int:
        return line.met

    @admin.display(description="The player won", ordering="wins")
    def won(self, line: Any) -> int:
        return line.wins

    @admin.display(description="Share of the player's rated duels")
    def share(self, line: Any) -> str:
        return f"{line.met / line.played:.0%}"
