from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from unfold.admin import ModelAdmin

from arcade.operations.admin import players, retention

__all__ = ["players", "retention"]

# allauth's tables stay empty: its settings come from the environment, and people are players.
admin.site.unregister([EmailAddress, SocialAccount, SocialApp, SocialToken, Group])


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, ModelAdmin):
    """Django's, in the admin's theme."""
