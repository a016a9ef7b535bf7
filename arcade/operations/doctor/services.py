"""TypeSafe and Discord, asked with the host's own keys."""

from contextlib import closing
from typing import Any
from urllib.parse import urlsplit

import httpx
from django.conf import settings
from django.urls import reverse

from arcade.discord import rest
from arcade.discord.activity import ENTRY_POINT, UNTIL_VERIFIED
from arcade.discord.commands import COMMANDS
from arcade.discord.sign_in import callback_url
from arcade.operations.doctor import Fault, NotSetUp, site
from duels.game.minds import jev
from duels.game.rules import spawns
from duels.game.rules.formats import FULL_LENGTH
from duels.machines.typesafe import TypeSafe

EMBEDDED = 1 << 17  # Among an application's flags.
JEV_LEVEL = "hard"  # It asks every kind of question.
JEV_CURES: dict[int | None, str] = {
    None: "Check the network, TYPESAFE_BASE_URL and JEV_TIMEOUT_MS.",
    400: "Check that TypeSafe still offers JEV_MODEL.",
    401: "Copy TYPESAFE_API_KEY again, or make a new one.",
    402: "Add credit to the TypeSafe account.",
    403: "Use a TYPESAFE_API_KEY that may call JEV_MODEL.",
    404: "Check TYPESAFE_BASE_URL and JEV_MODEL.",
    429: "Wait a little, and lower JEV_REQUESTS_PER_MINUTE if it recurs.",
}
OTHER_JEV_CURE = "Try again later. If it lasts, check TYPESAFE_BASE_URL, and upgrade Tile Arcade."


def typesafe() -> str:
    """Asks for one real move, since only that shows credit, the model and the form of answers."""
    _need("TYPESAFE_API_KEY")
    model, rubrics = settings.JEV_MODEL, jev.rubrics(JEV_LEVEL)
    state = jev.build_state(spawns.starting_board(bytes(32)), JEV_LEVEL, FULL_LENGTH)
    with closing(
        TypeSafe(settings.TYPESAFE_BASE_URL, settings.TYPESAFE_API_KEY, settings.JEV_TIMEOUT_MS)
    ) as client:
        reply = client.ask(jev.build_request(model, state, rubrics))
    if reply.error:
        cure = JEV_CURES.get(reply.status, OTHER_JEV_CURE)
        raise Fault(f"{reply.explain(reply.error)} {cure}")
    try:
        jev.read_response(reply.payload, model, state, rubrics)
    except jev.InvalidAnswer as error:
        raise Fault(f"The answer cannot be used. {error} {OTHER_JEV_CURE}") from None
    return f"{model} rated a move in {reply.latency_ms} ms."


def discord_sign_in() -> str:
    _need("DISCORD_CLIENT_SECRET", "DISCORD_CLIENT_ID")
    client = (settings.DISCORD_CLIENT_ID, settings.DISCORD_CLIENT_SECRET)
    try:
        rest.call("POST", "/oauth2/token", data=rest.TRIAL_GRANT, auth=client)
    except rest.DiscordError as error:
        if error.status not in (400, 401):
            raise
        raise Fault(
            "Discord did not accept DISCORD_CLIENT_ID with DISCORD_CLIENT_SECRET. Run "
            "`tile-arcade setup`, and give it the secret from the application's OAuth2 page."
        ) from None
    accepted = "Discord accepts the client secret"
    redirects = _application().get("redirect_uris") if settings.DISCORD_BOT_TOKEN else None
    if redirects is None:
        return f"{accepted}. See for yourself that OAuth2, Redirects has {callback_url()}"
    if callback_url() not in redirects:
        raise Fault(f"Add {callback_url()} under OAuth2, Redirects.")
    return f"{accepted}, and knows the redirect URL."


def discord_commands() -> str:
    _need("DISCORD_PUBLIC_KEY", "DISCORD_CLIENT_ID")
    _need("DISCORD_BOT_TOKEN")  # The site runs without it, but Discord tells nobody else.
    application, path = _application(), reverse("discord_interactions")
    if application["verify_key"].lower() != settings.DISCORD_PUBLIC_KEY.lower():
        raise Fault(f"Set DISCORD_PUBLIC_KEY={application['verify_key']}, and restart.")
    if application.get("interactions_endpoint_url") != settings.ARCADE_ORIGIN + path:
        raise Fault(
            f"The Interactions Endpoint URL is not {settings.ARCADE_ORIGIN}{path}. Run "
            "`tile-arcade setup`. Discord takes only a public https address."
        )
    site.ask("POST", path, "error", json={})  # Unsigned, so the site's refusal is the right answer.
    listed = rest.call_as_bot("GET", f"/applications/{application['id']}/commands")
    if missing := COMMANDS.keys() - {command["name"] for command in listed}:
        raise Fault(f"Discord lacks /{min(missing)}. Run `tile-arcade register_discord_commands`.")
    return "Discord has the site's commands, public key and interactions URL."


def discord_policies() -> str:
    _need("DISCORD_BOT_TOKEN")
    if left := _policy_steps(_application()):
        raise Fault("\n      ".join(["In Discord's portal:", *left]))
    if not settings.ARCADE_CONTACT:
        raise Fault("The privacy page names no contact. Set ARCADE_CONTACT to an email address.")
    return "The portal links the privacy policy and the terms."


def left_for_the_portal() -> list[str]:
    application = _application()
    has_redirect = callback_url() in (application.get("redirect_uris") or [])
    redirect = [] if has_redirect else [f"Under OAuth2, Redirects, add {callback_url()}"]
    return redirect + _policy_steps(application)


def _policy_steps(application: dict[str, Any]) -> list[str]:
    fields = {
        "privacy_policy_url": ("Privacy Policy URL", reverse("privacy")),
        "terms_of_service_url": ("Terms of Service URL", reverse("terms")),
    }
    return [
        f"Under General Information, set {label} to {settings.ARCADE_ORIGIN}{path}"
        for field, (label, path) in fields.items()
        if (application.get(field) or "").rstrip("/") != settings.ARCADE_ORIGIN + path
    ]


def discord_activity() -> str:
    if not settings.DISCORD_ACTIVITY:
        raise NotSetUp("DISCORD_ACTIVITY is off.")
    application = _application()
    if not application.get("flags", 0) & EMBEDDED:
        raise Fault("Turn on Activities, Settings, Enable Activities.")
    listed = rest.call_as_bot("GET", f"/applications/{application['id']}/commands")
    if ENTRY_POINT not in {command["type"] for command in listed}:
        raise Fault("The app launcher has no entry. Run `tile-arcade register_discord_commands`.")
    url, host = settings.DISCORD_ACTIVITY_ORIGIN, urlsplit(settings.ARCADE_ORIGIN).netloc
    try:
        page = httpx.get(f"{url}/?frame_id=doctor", timeout=site.TIMEOUT_SECONDS).text
    except httpx.HTTPError as error:
        raise Fault(f"{url} cannot be reached from here ({error}).") from None
    if 'id="activity"' not in page:
        raise Fault(
            f"{url} does not give the Activity. Under Activities, URL Mappings, map / to {host}, "
            "and restart the site if DISCORD_ACTIVITY is new."
        )
    return "Discord's proxy gives the Activity, and the app launcher has it. " + UNTIL_VERIFIED


def _application() -> dict[str, Any]:
    application = rest.call_as_bot("GET", "/applications/@me")
    if application["id"] != settings.DISCORD_CLIENT_ID:
        raise Fault(
            f"DISCORD_BOT_TOKEN belongs to application {application['id']}, not to "
            "DISCORD_CLIENT_ID. Copy every value from one application."
        )
    return application


def _need(switch: str, *others: str) -> None:
    """A part is on once its `switch` is set, and then needs the `others`."""
    if not getattr(settings, switch):
        raise NotSetUp(f"{switch} is not set.")
    for name in others:
        if not getattr(settings, name):
            raise Fault(f"Set {name} too. `tile-arcade setup` does.")
