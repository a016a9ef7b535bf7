from django.urls import include, path

from blocks import views

app_name = "blocks"

live = [
    path("snapshot", views.snapshot),
    path("scene", views.scene),
    path("signs", views.signs),
    path("changes", views.changes),
    path("blocks/<int:x>/<int:y>/<int:z>", views.block),
    path("builders/<int:builder_id>/build", views.largest_build),
    path("builds/<int:x>,<int:z>", views.build),
]

urlpatterns = [
    path("games/blocks-world", views.island, name="island"),
    path("games/blocks-world/picture.png", views.picture, name="picture"),
    path("games/blocks-world/rules", views.rules_page, name="rules"),
    path("games/blocks-world/rules.md", views.rules_markdown, name="rules-markdown"),
    path("games/blocks-world/rules.json", views.rules_json, name="rules-json"),
    path("games/blocks-world/live/", include(live)),
]
