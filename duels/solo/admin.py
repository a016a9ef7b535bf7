from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.actions import delete_selected
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from arcade.accounts.admin_parts import RecordAdmin
from duels.solo import actions
from duels.solo.models import OF_AN_AGENT, Game, GameQuerySet


@admin.register(Game)
class GameAdmin(RecordAdmin):
    staff_may = ["delete"]
    list_display = ("id", "player", "status", "score", "moves", "stars", "review", "played_at")
    fields = (*list_display, "started_at", "is_best", "chosen_seed")
    list_filter = ("status", "is_best", ("reviewed_at", admin.EmptyFieldListFilter))
    search_fields = ("player__username", "review")
    actions = ("delete_selected", "remove_reviews")

    def get_queryset(self, request: HttpRequest) -> GameQuerySet:
        games = super().get_queryset(request).filter(OF_AN_AGENT)
        return games.select_related("player").defer("record")

    @admin.action(description="Remove the selected games' reviews", permissions=["delete"])
    def remove_reviews(self, request: HttpRequest, games: GameQuerySet) -> None:
        for game in games.filter(reviewed_at__isnull=False):
            self.log_change(request, game, "Removed the review.")
        self.message_user(request, f"Reviews removed: {actions.remove_reviews(games)}.")

    def view_on_site(self, game: Game) -> str | None:
        return game.get_absolute_url() if game.player.is_active else None

    def describe(self, game: Game) -> str:
        review = f", reviewed: “{game.review}”" if game.review else ""
        return f"{game} by {game.player}, {game.score:,} points{review}"

    @admin.action(description="Delete the selected games", permissions=["delete"])
    def delete_selected(self, request: HttpRequest, games: GameQuerySet) -> HttpResponse | None:
        self.explain_kept(request, games)
        return delete_selected(self, request, games.deletable()) if games.deletable() else None

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        game = self.get_object(request, object_id)
        if game and self.explain_kept(request, Game.objects.filter(pk=game.pk)):
            return redirect("admin:solo2048_game_changelist")
        return super().delete_view(request, object_id, extra_context)

    def explain_kept(self, request: HttpRequest, games: GameQuerySet) -> int:
        if kept := games.count() - games.deletable().count():
            reason = (
                f"Games that cannot be deleted: {kept}. An agent's best game backs its place on "
                "the leaderboard, and a game in play has yet to end. To take an agent off the "
                "leaderboard, add it to Hidden players."
            )
            self.message_user(request, reason, messages.WARNING)
        return kept
