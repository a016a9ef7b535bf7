"""Discord's ids are 64-bit numbers, which JavaScript would round, so they stay strings."""

from datetime import timedelta
from typing import Any, Self

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from arcade.accounts.models import Player
from arcade.base.errors import Forbidden, NotFound
from arcade.base.languages import nearest

MEMBERSHIP_LIFETIME = timedelta(days=90)
STOPPED_BY = {
    "barred": gettext_lazy("The bot may not post in %(channel)s."),
    "barred_thread": gettext_lazy("The bot may not post in its thread in %(channel)s."),
    "gone": gettext_lazy("The bot cannot find %(channel)s."),
    "gone_thread": gettext_lazy("The bot cannot find its thread in %(channel)s."),
}


class ServerQuerySet(models.QuerySet["Server"]):
    def of(self, player: Player) -> Self:
        return self.filter(pk__in=player.memberships.current().values("channel__server"))

    def open_to(self, viewer: Player | None, discord_id: str) -> "Server":
        """For its season and its daily. Staff see any."""
        if viewer and discord_id.isdecimal() and (server := self.filter(pk=discord_id).first()):
            if viewer.is_staff or self.of(viewer).contains(server):
                return server
            server.check_admits(viewer)
        raise NotFound(_("Only that server's members see this. Type /2048 there, and sign in."))


class Server(models.Model):
    id = models.CharField("Discord id", primary_key=True, max_length=20)
    name = models.CharField(max_length=100, blank=True, help_text="Discord tells only its bots.")
    posts_to = models.ForeignKey("Channel", models.SET_NULL, null=True, related_name="+")
    posts_to_thread = models.CharField(max_length=20, blank=True)  # Within that channel.
    posts_stopped_by = models.CharField(max_length=200, blank=True)  # A key of STOPPED_BY.
    posts_stopped_in = models.CharField(max_length=100, blank=True)  # That channel's name.
    time_zone = models.CharField(max_length=40, blank=True)
    locale = models.CharField(max_length=20, blank=True)  # Discord's. Only a Community sets it.
    chosen_language = models.CharField(max_length=20, blank=True)
    members_make_nights = models.BooleanField(default=True)
    added_itself = models.BooleanField(default=False, help_text="Such a server has lower limits.")
    may_use_jev = models.BooleanField("its members may spend your Jev budget", default=True)
    suspended = models.BooleanField(
        default=False, help_text="Stops its commands, nights and posts."
    )
    is_leaving = models.BooleanField(default=False)  # Its data is being deleted.

    objects = ServerQuerySet.as_manager()

    def __str__(self) -> str:
        if self.name:
            return self.name
        channel = self.channels.exclude(name="").order_by("-approved", "pk").first()
        return _("Server of %(channel)s") % {"channel": channel} if channel else _("Unnamed server")

    @property
    def language(self) -> str:
        """Of whatever a whole channel reads."""
        return nearest(self.chosen_language) or nearest(self.locale) or settings.LANGUAGE_CODE

    @property
    def is_active(self) -> bool:
        return not (self.suspended or self.is_leaving)

    @property
    def why_inactive(self) -> str:
        if self.is_leaving:
            return _("This server's data is being deleted. That takes a few minutes.")
        return _("This site's host has suspended this server.") if self.suspended else ""

    @property
    def why_posts_stopped(self) -> str:
        if words := STOPPED_BY.get(self.posts_stopped_by):
            return words % {"channel": Channel(name=self.posts_stopped_in)}
        return self.posts_stopped_by  # Empty, or an earlier release's own sentence.

    def excludes(self, player: Player) -> bool:
        return self.exclusions.filter(player=player).exists()

    def check_admits(self, player: Player) -> None:
        if self.excludes(player):
            raise Forbidden(_("This server's moderators have excluded you from its games."))

    def is_moderated_by(self, player: Player | None) -> bool:
        proofs = Membership.objects.filter(channel__server=self, moderates_until__gt=timezone.now())
        return self.is_active and player is not None and proofs.filter(player=player).exists()


class Channel(models.Model):
    id = models.CharField("Discord id", primary_key=True, max_length=20)
    server = models.ForeignKey(Server, models.CASCADE, related_name="channels")
    name = models.CharField(max_length=100, blank=True)
    approved = models.BooleanField(default=False)
    withdrawn = models.BooleanField(default=False)  # By the host, so only they approve it again.
    can_launch = models.BooleanField(default=True)  # An Activity, by its type.

    def __str__(self) -> str:
        return f"#{self.name}" if self.name else _("an unnamed channel")  # Until a command there.

    @property
    def is_approved(self) -> bool:
        is_listed = (self.server_id, self.id) in settings.DISCORD_ALLOWED_CHANNELS
        return (self.approved or is_listed) and self.server.is_active


class LaunchLink(models.Model):
    digest = models.CharField(primary_key=True, max_length=64)
    discord_id = models.CharField(max_length=20)
    channel = models.ForeignKey(Channel, models.CASCADE)
    expires_at = models.DateTimeField()
    spent = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Launch link for {self.channel_id}"


class Exclusion(models.Model):
    """Keeps someone off one server's nights, boards and posts. Erasing the account lifts none."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="exclusions", db_index=False)
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="exclusions")
    mark = models.CharField(max_length=64, db_index=True)  # See `sanctions.mark_of`.

    class Meta:
        constraints = [models.UniqueConstraint("server", "mark", name="excluded_once")]

    def __str__(self) -> str:
        return self.player.name if self.player else _("A deleted account")


def excluded(player: str, server: str) -> Exists:
    """For a filter on rows that have those two fields."""
    return Exists(Exclusion.objects.filter(player=OuterRef(player), server=OuterRef(server)))


class MembershipQuerySet(models.QuerySet["Membership"]):
    def recent(self) -> Self:
        """Discord never says that someone has left a server, so silence stands for it."""
        return self.filter(seen_at__gt=timezone.now() - MEMBERSHIP_LIFETIME)

    def current(self) -> Self:
        return self.recent().exclude(excluded("player", "channel__server"))

    def launched(self) -> Self:
        """What the boards against Jev go by."""
        return self.current().filter(launched_at__isnull=False)

    def players_in(self, server_id: str) -> "models.QuerySet[Membership, Any]":
        return self.current().filter(channel__server=server_id).values("player")

    def fellows_of(self, player: Player) -> "models.QuerySet[Membership, Any]":
        """The players who share a server with this one."""
        return self.current().filter(channel__server__in=Server.objects.of(player)).values("player")


class Membership(models.Model):
    """Proof that a person used a command or a button in a channel, and of their last launch."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")
    channel = models.ForeignKey(Channel, models.CASCADE, related_name="memberships")
    launched_at = models.DateTimeField(default=timezone.now, null=True)
    seen_at = models.DateTimeField(default=timezone.now)  # Their last interaction in its server.
    moderates_until = models.DateTimeField(null=True)  # By the permissions that came with it.

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("player", "channel", name="one_membership")]

    def __str__(self) -> str:
        return f"{self.player} in {self.channel}"


def share_a_server(viewer: Player | None, other: Player) -> bool:
    """The answer stays with this copy of `viewer`, since a socket asks again at every move."""
    if not (viewer and viewer.is_person and other.is_person):
        return False
    known = vars(viewer).setdefault("shares_a_server_with", {})
    if other.pk not in known:
        known[other.pk] = Membership.objects.fellows_of(viewer).filter(player=other).exists()
    return known[other.pk]


class SeenInteraction(models.Model):
    """Kept for as long as its signature would be accepted, so that it cannot be sent again."""

    id = models.CharField(primary_key=True, max_length=20)
    seen_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.id


class Post(models.Model):
    """A message that the bot owes a server. It holds no text: see `posting`."""

    server = models.ForeignKey(Server, models.CASCADE, related_name="posts", db_index=False)
    kind = models.CharField(max_length=12)
    subject = models.CharField(max_length=40)
    channel = models.ForeignKey(Channel, models.CASCADE, related_name="+")
    thread = models.CharField(max_length=20, blank=True)
    made_at = models.DateTimeField()
    revision = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField(null=True, db_index=True)  # None while nothing is owed.
    unsure_since = models.DateTimeField(null=True)  # A sending may or may not have arrived.
    message_id = models.CharField(max_length=20, blank=True)
    digest = models.CharField(max_length=64, blank=True)  # Of what Discord has.
    problem = models.CharField(max_length=200, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("server", "kind", "subject", name="posted_once")]

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}"
