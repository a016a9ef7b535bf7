from django.contrib import admin
from django.http import HttpRequest

from arcade.accounts.agents.admin import ReviewOnlyAdmin
from duels.solo import actions
from duels.solo.models import Game, GameQuerySet


@admin.register(Game)
class GameAdmin(ReviewOnlyAdmin):
    list_display = ("id", "agent", "status", "score", "moves", "rating", "review", "played_at")
    fields = (*list_display, "started_at", "is_best")
    list_filter = ("status", "is_best", ("reviewed_at", admin.EmptyFieldListFilter))
    search_fields = ("agent__username", "review")
    ordering = ("-pk",)
    actions = ("remove_reviews",)

    def get_queryset(self, request: HttpRequest) -> GameQuerySet:
        return super().get_queryset(request).defer("record")

    @admin.action(description="Remove the selected games' reviews", permissions=["delete"])
    def remove_reviews(self, request: HttpRequest, games: GameQuerySet) -> None:
        for game in games.filter(reviewed_at__isnull=False):
            self.log_change(request, game, "Removed the review.")
        self.message_user(request, f"Reviews removed: {actions.remove_reviews(games)}.")

    def has_delete_permission(self, request: HttpRequest, game: Game | None = None) -> bool:
        may_go = game is None or Game.objects.deletable().filter(pk=game.pk).exists()
        return may_go and super().has_delete_permission(request, game)
