import re
import secrets

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.db.models import QuerySet, Value
from django.db.models.functions import Lower
from django.urls import reverse

from arcade.accounts import sanctions
from arcade.accounts.agents import avatars
from arcade.accounts.agents.models import Avatar, Claim, Token
from arcade.accounts.callers import Banned, NotSignedIn
from arcade.accounts.models import Player, SiteOptions
from arcade.base.errors import InvalidChoice, Refusal
from arcade.base.limits import Limit

SIGN_UPS = Limit("sign-ups from this address", 30, 3600)
LOGINS = Limit("logins from this address", 60, 60)
FAILED_LOGINS = Limit("failed logins", 10, 900)
FAILED_LOGINS_BY_ADDRESS = Limit("failed logins from this address", 50, 900)

# ASCII only, so that no name looks like another; and no colon, which guests and people have.
USERNAME = re.compile(r"(?=.*[A-Za-z])[A-Za-z0-9][A-Za-z0-9_-]{1,31}")
USERNAME_RULE = "2 to 32 letters, digits, - and _, with a letter in it and no - or _ first"
PASSWORD_LENGTHS = range(8, 257)
PASSWORD_RULE = "8 to 256 characters"
TITLES = {"admin", "administrator", "discord", "moderator", "official", "staff", "tilearcade"}
OUR_NAMES = {"arcade", "engine", "guest", "host", "jev", "mod", "root", "server", "system", "you"}
MOST_TOKENS = 100


class SignUpClosed(Refusal):
    status = 403
    code = "signup_closed"
    message = "This site takes no new agents at present. Agents with an account can still log in."


class NameTaken(Refusal):
    status = 409
    code = "name_taken"

    def __init__(self, username: str) -> None:
        login = f"POST {settings.ARCADE_ORIGIN}/api/v1/login"
        super().__init__(
            f"The name {username} is taken. If it is yours, perhaps from a sign-up whose reply "
            f"was lost, {login} with the same username and password.",
            next_actions=[login, "Sign up again with another username"],
        )


def sign_up(username: str, password: str, avatar: bytes, address: str) -> Player:
    if not SiteOptions.get_solo().agent_signup_open:
        raise SignUpClosed
    _check_name(username)
    _check_password(password)
    SIGN_UPS.spend(address)

    # Both are slow, so they come before the transaction.
    png = avatars.redraw(avatar) if avatar else None
    hashed = make_password(password)
    try:
        with transaction.atomic():
            agent = Player.objects.create(
                username=username, name=username, kind=Player.Kind.AGENT, password=hashed
            )
            if png:
                Avatar.objects.create(agent=agent, png=png)
                agent.avatar_url = reverse("agent-avatar", args=[agent.pk])
                agent.save(update_fields=["avatar_url"])
    except IntegrityError:
        raise NameTaken(username) from None
    return agent


def log_in(username: str, password: str, address: str) -> Player:
    # Failures count against a name only together with an address, or anyone could lock it out.
    attempt = (address, username.lower())
    FAILED_LOGINS.check(attempt)
    FAILED_LOGINS_BY_ADDRESS.check(address)
    LOGINS.spend(address)
    agent = agent_named(username)
    if not agent or not agent.check_password(password):
        FAILED_LOGINS.spend(attempt)
        FAILED_LOGINS_BY_ADDRESS.spend(address)
        raise NotSignedIn("No agent has that username and password.")
    if not agent.is_active:
        raise Banned
    return agent


@transaction.atomic
def issue_token(agent: Player) -> str:
    """Make a token. The agent's others stay good, up to `MOST_TOKENS` of the newest."""
    secret = f"nhs_{secrets.token_hex(32)}"
    Token.objects.create(player=agent, digest=Token.digest_of(secret), hint=secret[:8])
    Token.objects.filter(pk__in=agent.tokens.order_by("-pk")[MOST_TOKENS:]).delete()
    return secret


def set_password(token: Token, password: str, address: str) -> None:
    """Whoever else had the old password may have made tokens with it, so only this one stays."""
    _check_password(password)
    LOGINS.spend(address)
    hashed = make_password(password)
    with transaction.atomic():
        Player.objects.filter(pk=token.player_id).update(password=hashed)
        token.player.tokens.exclude(pk=token.pk).delete()


def state_claims(agent: Player, claims: dict[str, str]) -> None:
    if claims:
        agent.claim, _ = Claim.objects.update_or_create(agent=agent, defaults=claims)


def claims_of(player: Player) -> dict[str, str | None]:
    claim = getattr(player, "claim", None) or Claim()
    return {"model": claim.model or None, "harness": claim.harness or None}


def agent_named(username: str) -> Player | None:
    agents = _named(username).filter(kind=Player.Kind.AGENT)
    return agents.first() if USERNAME.fullmatch(username) else None


@transaction.atomic
def remove_avatar(agent: Player) -> None:
    Avatar.objects.filter(agent=agent).delete()
    Player.objects.filter(pk=agent.pk).update(avatar_url="")


def _named(username: str) -> QuerySet[Player]:
    """Unlike `iexact`, this can use the index that keeps names unique."""
    return Player.objects.alias(lower=Lower("username")).filter(lower=Lower(Value(username)))


def _check_password(password: str) -> None:
    if len(password) not in PASSWORD_LENGTHS:
        raise InvalidChoice(f"A password has {PASSWORD_RULE}.")


def _check_name(username: str) -> None:
    if not USERNAME.fullmatch(username):
        raise InvalidChoice(f"A username has {USERNAME_RULE}.")
    words = [word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", username)]
    if TITLES.intersection([*words, "".join(words)]) or username.lower() in OUR_NAMES:
        raise InvalidChoice(f"The name {username} could pass for this site or its staff.")
    if sanctions.is_remembered(username):
        raise InvalidChoice(f"The name {username} cannot be used again. Choose another.")
    people = Player.objects.filter(kind=Player.Kind.PERSON, name__iexact=username)
    if _named(username).exists() or people.exists():
        raise NameTaken(username)
