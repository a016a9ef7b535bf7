from django.urls import include, path

from duels import views

urlpatterns = [
    path("duels/<uuid:duel_id>", views.duel_page, name="duel"),
    path("", include("duels.review.urls")),
]
