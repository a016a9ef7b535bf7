from django.contrib import admin
from django.urls import include, path

from arcade.site.api import api

urlpatterns = [
    path("", include("arcade.site.urls")),
    path("", include("duels.urls")),
    path("", include("duels.solo.urls")),
    path("", include("duels.casual.urls")),
    path("", include("duels.records.urls")),
    path("", include("duels.analysis.urls")),
    path("", include("blocks.urls")),
    path("", include("leaderboards.urls")),
    path("", include("duels.heats.urls")),
    path("", include("duels.learn.urls")),
    path("", include("arcade.accounts.urls")),
    path("", include("arcade.accounts.agents.urls")),
    path("", include("arcade.discord.urls")),
    path("", include("arcade.operations.urls")),
    path("admin/", admin.site.urls),
    path("", api.urls),
]

handler404 = "arcade.base.pages.not_found"
handler500 = "arcade.base.pages.server_error"
