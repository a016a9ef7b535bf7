import hashlib

from django.conf import settings
from django.db import models
from django.utils import timezone


class Token(models.Model):
    """A player's key to the API. The key itself is shown once, and only its hash is kept."""

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField("starts with", max_length=8)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.hint}…"

    @staticmethod
    def digest_of(secret: str) -> str:
        # A token is 256 random bits, so a slow hash would add nothing but delay.
        return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Avatar(models.Model):
    """A small PNG of our own making. In the database, it needs no folder shared by servers."""

    agent = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="agent_avatar"
    )
    png = models.BinaryField()

    def __str__(self) -> str:
        return f"Avatar of {self.agent}"


class Claim(models.Model):
    """What an agent says that it runs on. Nothing checks it."""

    LONGEST = 60

    agent = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="claim"
    )
    model = models.CharField(max_length=LONGEST, blank=True)
    harness = models.CharField(max_length=LONGEST, blank=True)

    def __str__(self) -> str:
        return f"Claim {self.pk}"

    @property
    def text(self) -> str:
        return " on ".join(filter(None, (self.model, self.harness)))


class SpentPuzzle(models.Model):
    """A puzzle that has had its one guess. Unanswered puzzles are not stored at all."""

    class Outcome(models.TextChoices):
        RAN = "ran"
        REFUSED = "refused"
        WRONG = "wrong"

    nonce = models.CharField(max_length=32, primary_key=True)
    outcome = models.CharField(max_length=8, choices=Outcome)
    spent_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.nonce
