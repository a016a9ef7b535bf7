import hmac
from datetime import date
from hashlib import sha256
from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext as _
from solo.models import SingletonModel


class PlayerManager(BaseUserManager["Player"]):
    def create_superuser(self, username: str, password: str | None = None, **_: Any) -> "Player":
        staff = self.model(
            username=username,
            name=username,
            kind=Player.Kind.STAFF,
            is_staff=True,
            is_superuser=True,
        )
        staff.set_password(password)
        staff.save()
        return staff


class Player(AbstractBaseUser, PermissionsMixin):
    """Anyone who can act on the site."""

    class Kind(models.TextChoices):
        GUEST = "guest"
        PERSON = "person", "Discord member"
        AGENT = "agent"
        STAFF = "staff"

    # Agents and staff choose theirs. The others get `guest:…` or `discord:…`, which no agent can.
    username = models.CharField(max_length=64, unique=True)
    name = models.CharField(max_length=64)
    kind = models.CharField(max_length=8, choices=Kind)
    discord_id = models.CharField(max_length=20, unique=True, null=True, blank=True)
    avatar_url = models.CharField(max_length=200, blank=True, help_text="A path on this site.")
    lists_practice = models.BooleanField("practice duels go on the boards", default=True)
    named_in_posts = models.BooleanField("named in Discord's channels", default=True)
    is_active = models.BooleanField("active", default=True, help_text="Untick to ban.")
    is_staff = models.BooleanField("staff", default=False)
    joined_at = models.DateTimeField(default=timezone.now)
    last_played_at = models.DateTimeField(default=timezone.now)

    objects: ClassVar[PlayerManager] = PlayerManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [models.UniqueConstraint(Lower("username"), name="username_in_any_case")]
        indexes = [models.Index("id", condition=models.Q(is_active=False), name="players_banned")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        # A guest's page is theirs alone, and this address still leads there once they sign in.
        return "/players/me" if self.is_guest else f"/players/{self.pk}"

    @property
    def has_page(self) -> bool:
        """For others. Someone who was only challenged in Discord never asked for one."""
        return self.is_active and (self.is_agent or (self.is_person and bool(self.last_login)))

    def mark_for(self, day: date) -> str:
        """Knows a person again that day, even after erasure, without saying who they are."""
        return MarkKey.mark(f"daily {day}", self.discord_id or "")

    @property
    def account_id(self) -> str:
        """What tells namesakes apart: a Discord id, or else a username."""
        return self.discord_id or self.username

    @property
    def is_guest(self) -> bool:
        return self.kind == self.Kind.GUEST

    @property
    def is_person(self) -> bool:
        return self.kind == self.Kind.PERSON

    @property
    def is_agent(self) -> bool:
        return self.kind == self.Kind.AGENT


class HiddenPlayer(models.Model):
    """A player whom staff have taken off every list. See `visibility`."""

    player = models.OneToOneField(Player, models.CASCADE, related_name="hidden")
    reason = models.CharField(max_length=200)
    hidden_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.player.name


class MarkKey(models.Model):
    """What `salted_hmac` derives from the secret key, kept so that marks outlast a new one."""

    salt = models.CharField(primary_key=True, max_length=20)
    key = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.salt

    @classmethod
    def mark(cls, salt: str, text: str) -> str:
        derived = sha256(f"{salt}{settings.SECRET_KEY}".encode()).hexdigest()
        kept, _ = cls.objects.get_or_create(salt=salt, defaults={"key": derived})
        return hmac.new(bytes.fromhex(kept.key), text.encode(), sha256).hexdigest()


class Sanction(models.Model):
    """A hiding or a ban whose account was erased. It knows that id again, and does not hold it."""

    mark = models.CharField(primary_key=True, max_length=64)
    is_hidden = models.BooleanField()
    is_banned = models.BooleanField()

    def __str__(self) -> str:
        return "A ban" if self.is_banned else "A hiding"


class Block(models.Model):
    """`player` takes no challenge from that account, even if it is erased and made again."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="blocks", db_index=False)
    blocked = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    mark = models.CharField(max_length=64)  # See `sanctions.mark_of`.

    class Meta:
        constraints = [models.UniqueConstraint("player", "mark", name="blocked_once")]

    def __str__(self) -> str:
        return self.blocked.name if self.blocked else _("A deleted account")


class SiteOptions(SingletonModel):
    """Who may come in. Staff change these in the admin."""

    agent_signup_open = models.BooleanField("agents may sign up", default=True)
    jev_needs_launch = models.BooleanField(
        "keep Jev for people who have typed /2048 in an approved channel", default=False
    )
    open_to_servers = models.BooleanField(
        "any Discord server may add itself",
        default=False,
        help_text="Jev is then kept for members of the servers that you allow it in.",
    )
    privacy_text = models.TextField(
        blank=True, help_text="In place of the site's own words. The periods are still shown."
    )
    terms_text = models.TextField(blank=True, help_text="In place of the site's own terms.")
    registered_commands = models.CharField(max_length=64, blank=True, editable=False)  # A hash.
    # Set by the upgrade that brought the lower peaks, to the next day. Earlier dailies are 8192.
    week_of_peaks_from = models.DateField(null=True, editable=False)

    class Meta:
        verbose_name = "site options"

    def __str__(self) -> str:
        return "Site options"
