from datetime import date

from django.urls import path, register_converter

from leaderboards.heats import views


class DayConverter:
    regex = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
    to_python = staticmethod(date.fromisoformat)
    to_url = staticmethod(str)


register_converter(DayConverter, "day")

urlpatterns = [
    path("daily", views.daily_page, name="daily"),
    path("daily/<day:day>", views.daily_page, name="daily"),
    path("duels/<uuid:duel_id>/night", views.night_of_duel),
    path("nights", views.nights_page, name="nights"),
    path("nights/<uuid:night_id>", views.night_page),
    path("nights/<uuid:night_id>/screen", views.night_page, {"is_screen": True}),
]
