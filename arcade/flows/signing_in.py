"""A guest signs in, and keeps what they played: all of it or, if a step fails, none."""

from typing import NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.models import SocialLogin
from django.contrib.auth import login
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponseRedirect
from django.utils.translation import gettext as _

from arcade.accounts import sanctions
from arcade.accounts.callers import SESSION_BACKEND
from arcade.accounts.models import Player
from arcade.accounts.personal_data import DECLARED
from arcade.base.errors import Forbidden
from arcade.discord.people import DiscordUser, player_for
from arcade.discord.sign_in import Accounts, return_path
from duels.casual import erased
from duels.heats.models import Night
from duels.models import Duel


class SignIn(Accounts):
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> NoReturn:
        player = player_for(DiscordUser.model_validate(sociallogin.account.extra_data))
        if not player.is_active:
            raise Forbidden(_("The hosts of this site have banned this account."))
        if request.user.is_authenticated and request.user.is_guest:
            merge_guest(request.user, player)
        erased.note(request)
        login(request, player, SESSION_BACKEND)
        # Not `redirect`, which takes some text for the name of a view.
        back = HttpResponseRedirect(return_path(sociallogin.get_redirect_url(request)))
        raise ImmediateHttpResponse(back)


@transaction.atomic
def merge_guest(guest: Player, player: Player) -> None:
    lock_games_of(guest)
    sanctions.lock_each(guest, player)
    for declared in reversed(DECLARED):  # The duels last, since other steps go by their seats.
        if declared.sign_in:
            declared.sign_in(guest, player)


def lock_games_of(player: Player) -> None:
    """The locks that come before a player's own."""
    nights = Night.objects.filter(Q(maker=player) | Q(pk__in=player.nights.values("night")))
    list(nights.select_for_update(no_key=True).order_by("pk").values_list("pk"))
    (Duel.objects.of(player) | Duel.objects.filter(invited=player)).lock()
