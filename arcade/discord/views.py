import time
from functools import partial

from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView, OAuth2LoginView
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import activate
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_POST
from pydantic import ValidationError

from arcade.accounts.callers import caller_of
from arcade.base.errors import Refusal
from arcade.base.pages import json_refusal
from arcade.base.types import Json
from arcade.discord import activity, commands, deferring, launches, rest, sign_in
from arcade.discord.interactions import AUTOCOMPLETE, PING, Interaction
from arcade.discord.models import SeenInteraction

SIGNATURE_LIFETIME_SECONDS = 300

allauth_login = OAuth2LoginView.adapter_view(sign_in.Endpoints)
callback = OAuth2CallbackView.adapter_view(sign_in.Endpoints)


class NotFromDiscord(Refusal):
    status = 401
    code = "bad_signature"
    message = "The signature is missing, wrong, stale or already used."


def redirect_from_alias(request: HttpRequest) -> HttpResponse | None:
    """Discord sends people back to the origin, and `localhost` shares no cookies with 127.0.0.1."""
    opened_at = f"http://{request.get_host()}"
    if opened_at != settings.ARCADE_ORIGIN and opened_at in settings.CSRF_TRUSTED_ORIGINS:
        return redirect(settings.ARCADE_ORIGIN + request.get_full_path())
    return None


def login(request: HttpRequest) -> HttpResponse:
    if to_origin := redirect_from_alias(request):
        return to_origin
    if (wanted := request.GET.get("next", "/")) != sign_in.return_path(wanted):
        return redirect("discord_login")  # allauth would fail on some of what is no address.
    return allauth_login(request)


@csrf_exempt
@require_POST
def interactions(request: HttpRequest) -> HttpResponse:
    if not is_signed(request):
        return json_refusal(NotFromDiscord())
    try:
        interaction = Interaction.model_validate_json(request.body)
    except ValidationError:
        return json_refusal(Refusal("This is not an interaction that the site knows."))
    activate(interaction.language)
    if interaction.type == PING:
        return JsonResponse({"type": PING}, headers=rest.user_agent())
    if interaction.type == AUTOCOMPLETE:  # Which cannot be deferred.
        return JsonResponse(commands.suggest(interaction), headers=rest.user_agent())
    if launching := activity.answer_launch(interaction):
        deferring.unanswered(partial(answer_once, interaction))  # It is a press all the same.
        return JsonResponse(launching, headers=rest.user_agent())
    try:
        answer = deferring.answer_in_time(interaction, partial(answer_once, interaction))
    except NotFromDiscord as refusal:
        return json_refusal(refusal)
    return JsonResponse(answer, headers=rest.user_agent())


def answer_once(interaction: Interaction) -> Json:
    if interaction.id and not SeenInteraction.objects.get_or_create(id=interaction.id)[1]:
        raise NotFromDiscord
    return commands.answer(interaction)


def is_signed(request: HttpRequest) -> bool:
    timestamp = request.headers.get("X-Signature-Timestamp", "")
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(settings.DISCORD_PUBLIC_KEY))
        signature = bytes.fromhex(request.headers.get("X-Signature-Ed25519", ""))
        key.verify(signature, timestamp.encode() + request.body)
        return abs(time.time() - int(timestamp)) <= SIGNATURE_LIFETIME_SECONDS
    except (InvalidSignature, ValueError):
        return False


@require_GET
def launch(request: HttpRequest) -> HttpResponse:
    token = request.GET.get("token", "")
    launches.look_up(token)
    if not ((player := caller_of(request)) and player.is_person):
        return redirect_to_login(request.get_full_path(), "discord_login")
    try:
        launches.spend(token, player)
    except launches.SomeoneElsesLink:
        return render(request, "discord/wrong_account.html", {"stays_at": "/"}, status=403)
    return redirect("home")


@require_GET
def open_personal_link(request: HttpRequest) -> HttpResponse:
    path = sign_in.return_path(request.GET.get("next"))
    if not ((player := caller_of(request)) and player.is_person):
        return redirect_to_login(request.get_full_path(), "discord_login")
    if player.discord_id != request.GET.get("for"):
        return render(request, "discord/wrong_account.html", {"stays_at": path}, status=403)
    return HttpResponseRedirect(path)
