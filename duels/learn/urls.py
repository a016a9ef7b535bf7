from django.urls import path

from duels.learn import views

urlpatterns = [
    path("learn", views.learn_page, name="learn"),
    path("learn/<int:goal>-in-<int:moves>.png", views.summit_picture, name="summit-picture"),
    path("learn/<slug:name>", views.lesson_page, name="lesson"),
]
