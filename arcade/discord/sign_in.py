"""allauth runs the OAuth flow. We keep only the person's id and name, on their `Player`."""

from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter, get_adapter
from allauth.socialaccount.models import SocialApp, SocialLogin, SocialToken
from allauth.socialaccount.providers.base import AuthError, ProviderException
from allauth.socialaccount.providers.discord.provider import DiscordProvider
from allauth.socialaccount.providers.discord.views import DiscordOAuth2Adapter
from django.conf import settings
from django.http import HttpRequest
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from pydantic import ValidationError

from arcade.base.errors import NotFound
from arcade.base.waiting import release_database
from arcade.discord import has_sign_in, rest
from arcade.discord.people import DiscordUser


def callback_url() -> str:
    """From the origin, since behind a proxy the request itself looks like plain http."""
    return settings.ARCADE_ORIGIN + reverse("discord_callback")


def return_path(wanted: str | None) -> str:
    """Where a link's `next` may lead: to a path on this site, and otherwise home."""
    if not (wanted and wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)):
        return "/"
    return "/" if wanted.startswith(reverse("discord_login")) else wanted


class Endpoints(DiscordOAuth2Adapter):
    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request)
        self.authorize_url = f"{settings.DISCORD_BASE_URL}/api/oauth2/authorize"
        self.access_token_url = rest.url("/oauth2/token")
        self.profile_url = rest.url("/users/@me")

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return callback_url()

    def complete_login(
        self, request: HttpRequest, app: SocialApp, token: SocialToken, **kwargs: Any
    ) -> SocialLogin:
        with get_adapter().get_requests_session() as session:
            reply = session.get(
                self.profile_url, headers={"Authorization": f"Bearer {token.token}"}
            )
        reply.raise_for_status()
        try:
            user = DiscordUser.model_validate_json(reply.content)
        except ValidationError as error:
            raise ProviderException from error
        return self.get_provider().sociallogin_from_response(request, user.model_dump())


class Provider(DiscordProvider):
    oauth2_adapter_class = Endpoints

    def get_scope_from_request(self, request: HttpRequest) -> list[str]:
        return ["identify"]  # allauth would add whatever a link's `scope` asked for.

    def get_auth_params_from_request(self, request: HttpRequest, action: str) -> dict[str, str]:
        return {}  # And a link's `auth_params` could replace any parameter, the scope included.


class Accounts(DefaultSocialAccountAdapter):
    def list_apps(self, request: HttpRequest, *args: Any, **kwargs: Any) -> list[SocialApp]:
        client_id, secret = settings.DISCORD_CLIENT_ID, settings.DISCORD_CLIENT_SECRET
        if not has_sign_in():
            raise NotFound(_("This site has no Discord sign-in."))
        return [SocialApp(provider="discord", client_id=client_id, secret=secret)]

    def get_requests_session(self) -> Any:
        release_database()  # Discord may take seconds to answer.
        session = super().get_requests_session()
        session.headers.update(rest.user_agent())
        return session

    def on_authentication_error(
        self, request: HttpRequest, provider: Provider, error: str | None = None, **details: Any
    ) -> NoReturn:
        state = (details.get("extra_context") or {}).get("state") or {}
        cancelled = error == AuthError.CANCELLED or request.GET.get("error") == "access_denied"
        context = {"cancelled": cancelled, "back": return_path(state.get("next"))}
        raise ImmediateHttpResponse(
            render(request, "discord/not_signed_in.html", context, status=401)
        )
