from datetime import date

from django.urls import path, register_converter

from leaderboards import views


class DayConverter:
    regex = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
    to_python = staticmethod(date.fromisoformat)
    to_url = staticmethod(str)


register_converter(DayConverter, "day")

urlpatterns = [
    path("leaderboards", views.boards, name="leaderboards"),
    path("leaderboards/ratings", views.ratings_board, name="ratings"),
    path("leaderboards/solo", views.solo_board, name="solo-board"),
    path("leaderboards/builders", views.builders_board, name="builders-board"),
    path("duels/<uuid:duel_id>/board", views.board_of_duel, name="board-of-duel"),
    path("daily", views.daily_page, name="daily"),
    path("daily/<day:day>", views.daily_page, name="daily"),
]
