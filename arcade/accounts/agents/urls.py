from django.urls import path

from arcade.accounts.agents import views

urlpatterns = [
    path("llms.txt", views.llms_txt, name="llms-txt"),
    path("avatars/agents/<int:agent_id>.png", views.avatar, name="agent-avatar"),
]
