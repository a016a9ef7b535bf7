from django.urls import path

from duels.analysis import views

urlpatterns = [
    path("analysis", views.board_page, name="analysis"),
    path("analysis/picture.png", views.board_picture, name="analysis-picture"),
]
