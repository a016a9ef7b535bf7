from django.urls import path

from duels.records import views

urlpatterns = [
    path("records/<uuid:link>", views.imported_game, name="imported-game"),
    path("records/<uuid:link>/remove", views.remove, name="remove-imported-game"),
]
