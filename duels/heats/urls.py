from django.urls import path

from duels.heats import reporting, views

urlpatterns = [
    path("duels/<uuid:duel_id>/night", views.night_of_duel),
    path("results/<int:finish_id>/report", reporting.report_page, name="report"),
    path("n/<code>", views.short_address),
    path("nights", views.nights_page, name="nights"),
    path("nights/<uuid:night_id>", views.night_page),
    path("nights/<uuid:night_id>/screen", views.night_page, {"is_screen": True}),
]
