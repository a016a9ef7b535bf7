from django.urls import path

from leaderboards.seasons import views

urlpatterns = [path("servers/<discord_id>", views.season_page, name="season")]
