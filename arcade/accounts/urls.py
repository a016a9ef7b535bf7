from django.urls import path

from arcade.accounts import views

urlpatterns = [
    path("accounts/logout/", views.sign_out, name="logout"),
    path("accounts/language", views.choose_language),
]
