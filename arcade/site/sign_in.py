"""The way to Discord's sign-in, which first warns a guest who has a rating to lose."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arcade.accounts.callers import caller_of
from arcade.accounts.models import Player
from arcade.discord import has_sign_in, views
from arcade.discord.sign_in import return_path
from duels.models import DuelKind
from leaderboards.models import Rating


def sign_in(request: HttpRequest) -> HttpResponse:
    player = caller_of(request)
    if has_sign_in() and player and _has_raced_as_guest(player) and "anyway" not in request.GET:
        back = return_path(request.GET.get("next"))
        context = {"rating": Rating.objects.of(player), "back": back}
        return render(request, "site/guest_rating.html", context)
    return views.login(request)


def _has_raced_as_guest(player: Player) -> bool:
    races = player.seats.filter(duel__kind=DuelKind.PAIRED)
    return player.is_guest and (player.rated_duels.exists() or races.exists())
