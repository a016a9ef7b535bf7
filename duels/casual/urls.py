from django.urls import path

from duels.casual import views

urlpatterns = [
    path("solo", views.game_page, name="casual"),
    path("solo/games/<int:game_id>", views.replay, name="casual-replay"),
]
