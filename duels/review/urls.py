from django.urls import path

from duels.review import views

urlpatterns = [
    path("duels/<uuid:duel_id>/replay", views.duel_replay, name="replay"),
    path("duels/<uuid:duel_id>/picture.png", views.duel_picture, name="duel-picture"),
    path("deck", views.own_deck, name="deck"),
    path("replays/open", views.open_bundle, name="open-bundle"),
    path("replays/<uuid:study_id>", views.imported_replay, name="imported-replay"),
]
