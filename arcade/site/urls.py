from django.urls import path, register_converter
from django.views.generic import TemplateView

from arcade.base import languages
from arcade.site import daily, home, moderating, offline, play, profiles, sign_in, watch
from arcade.site.mcp.views import mcp

register_converter(daily.DayConverter, "day")

urlpatterns = [
    path("daily", daily.daily_page, name="daily"),
    path("daily/<day:day>", daily.daily_page, name="daily"),
    path("mcp", mcp),
    path("catalogue.js", languages.catalogue, name="catalogue"),
    path("worker.js", offline.worker),
    path("offline", offline.kept_page, {"name": "notice"}, name="kept-notice"),
    path("offline/solo", offline.kept_page, {"name": "game"}, name="kept-game"),
    path("", home.home, name="home"),
    path("accounts/discord/login/", sign_in.sign_in, name="discord_login"),
    path("play", play.play_page, name="play"),
    path("agents", TemplateView.as_view(template_name="site/agents.html"), name="for-agents"),
    path("watch", watch.watch, name="watch"),
    path("players/<int:player_id>", profiles.profile, name="profile"),
    path("players/me", profiles.profile),
    path("players/me/block", profiles.block, name="block"),
    path("servers/<discord_id>/mod", moderating.moderators_page, name="moderating"),
    path("players/me/practice", profiles.choose_practice, name="choose-practice"),
]
