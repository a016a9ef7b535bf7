"""Discord's ids are 64-bit numbers, which JavaScript would round, so they stay strings."""

from datetime import timedelta
from typing import Self

from django.conf import settings
from django.db import models
from django.utils import timezone

from arcade.accounts.models import Player

MEMBERSHIP_LIFETIME = timedelta(days=90)


class Server(models.Model):
    id = models.CharField("Discord id", primary_key=True, max_length=20)
    name = models.CharField(max_length=100, blank=True, help_text="Discord does not send it.")

    def __str__(self) -> str:
        return self.name or f"Server {self.id}"


class Channel(models.Model):
    id = models.CharField("Discord id", primary_key=True, max_length=20)
    server = models.ForeignKey(Server, models.CASCADE, related_name="channels")
    name = models.CharField(max_length=100, blank=True)
    approved = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"#{self.name or self.id}"

    @property
    def is_approved(self) -> bool:
        return self.approved or (self.server_id, self.id) in settings.DISCORD_ALLOWED_CHANNELS


class LaunchLink(models.Model):
    digest = models.CharField(primary_key=True, max_length=64)
    discord_id = models.CharField(max_length=20)
    channel = models.ForeignKey(Channel, models.CASCADE)
    expires_at = models.DateTimeField()
    spent = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Launch link for {self.channel_id}"


class MembershipQuerySet(models.QuerySet["Membership"]):
    def current(self) -> Self:
        """Discord never says that someone has left a server, so silence stands for it."""
        return self.filter(seen_at__gt=timezone.now() - MEMBERSHIP_LIFETIME)


class Membership(models.Model):
    """Proof that a person has launched from a channel, and when they last did."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")
    channel = models.ForeignKey(Channel, models.CASCADE, related_name="memberships")
    launched_at = models.DateTimeField(default=timezone.now)
    seen_at = models.DateTimeField(default=timezone.now)  # Their last command in its server.

    objects = MembershipQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("player", "channel", name="one_membership")]

    def __str__(self) -> str:
        return f"{self.player} in {self.channel}"


class SeenInteraction(models.Model):
    """Kept for as long as its signature would be accepted, so that it cannot be sent again."""

    id = models.CharField(primary_key=True, max_length=20)
    seen_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.id
