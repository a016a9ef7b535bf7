from django.urls import path

from arcade.discord import views

urlpatterns = [
    path("accounts/discord/login/callback/", views.callback, name="discord_callback"),
    path("discord/interactions", views.interactions, name="discord_interactions"),
    path("discord/launch", views.launch, name="discord_launch"),
    path("discord/open", views.open_personal_link, name="discord_open"),
]
