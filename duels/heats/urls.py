from django.urls import path

from duels.heats import views

urlpatterns = [
    path("duels/<uuid:duel_id>/night", views.night_of_duel),
    path("nights", views.nights_page, name="nights"),
    path("nights/<uuid:night_id>", views.night_page),
    path("nights/<uuid:night_id>/screen", views.night_page, {"is_screen": True}),
]
