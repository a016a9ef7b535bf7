from django.urls import path

from leaderboards import views
from leaderboards.seasons.views import season_page

urlpatterns = [
    path("leaderboards", views.boards, name="leaderboards"),
    path("leaderboards/ratings", views.ratings_board, name="ratings"),
    path("leaderboards/solo", views.agents_board, {"tab": "solo"}, name="solo-board"),
    path("leaderboards/builders", views.agents_board, {"tab": "builders"}, name="builders-board"),
    path("duels/<uuid:duel_id>/board", views.board_of_duel, name="board-of-duel"),
    path("servers/<discord_id>", season_page, name="season"),
]
