from django.urls import path

from duels.casual import views

urlpatterns = [
    path("solo", views.game_page, name="casual"),
    path("solo/review", views.review, name="casual-review"),
    path("solo/games/<int:game_id>", views.replay, name="casual-replay"),
]
