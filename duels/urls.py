from django.urls import include, path

from duels import views

urlpatterns = [
    path("duels/<uuid:duel_id>", views.duel_page, name="duel"),
    path("duels/rules.md", views.rules_markdown, name="duel-rules-md"),
    path("", include("duels.review.urls")),
]
