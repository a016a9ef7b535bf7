from django.db import models

from arcade.accounts.models import Player
from arcade.discord.models import Server
from duels.heats.models import Finish, Member


class Award(models.Model):
    """Says that an entrant of a daily or a night belonged to a server, and keeps the points that
    `counting` last gave them there. If its night is deleted, it keeps those for good. A counted
    game's only says which server's high scores it is on."""

    class Kind(models.TextChoices):
        DAILY = "daily"
        NIGHT = "night"
        FINAL = "final"  # Its points are those of the night. They name the champion, and no more.
        GAME = "game"

    server = models.ForeignKey(Server, models.CASCADE, related_name="awards", db_index=False)
    day = models.DateField()
    kind = models.CharField(max_length=5, choices=Kind)
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="awards")
    former = models.BigIntegerField(null=True)  # A random key below 0, for one erased player's.
    finish = models.ForeignKey(
        Finish, models.CASCADE, null=True, related_name="awards", db_index=False
    )
    member = models.OneToOneField(Member, models.SET_NULL, null=True, related_name="award")
    points = models.PositiveSmallIntegerField(default=0)
    # Set if its contest lost rows with their accounts, as up to 0.3.0: how many were ahead of it.
    lost_above = models.PositiveSmallIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("finish", "server", name="one_award_a_server")]
        indexes = [models.Index("server", "day", name="awards_by_day")]

    def __str__(self) -> str:
        return f"{self.points} for {self.player}"


class Recount(models.Model):
    """Contests whose stored points may be out of date. See `counting.recount`."""

    contests = models.JSONField()  # Oldest first: a night's id, or else a server's and a day.

    def __str__(self) -> str:
        return f"{len(self.contests)} contests"


class CountedDay(models.Model):
    """A day whose daily has given its points."""

    day = models.DateField(primary_key=True)

    def __str__(self) -> str:
        return str(self.day)
