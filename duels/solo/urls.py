from django.urls import path

from duels.solo import views

urlpatterns = [
    path("games/2048", views.lobby, name="solo"),
    path("games/2048/replays/<int:game_id>", views.replay, name="solo-replay"),
    path("games/2048/rules", views.rules_page, name="solo-rules"),
    path("games/2048/rules.md", views.rules_markdown, name="solo-rules-md"),
    path("games/2048/rules.json", views.rules_json, name="solo-rules-json"),
]
