from django.db import models

from arcade.accounts.models import Player
from arcade.discord.models import Server


class Award(models.Model):
    """What a place gave a member. It outlives the duel and the night that earned it.

    One of 0 points is shown nowhere. It says that they took part as a member, should staff restore
    a result or put someone back.
    """

    class Kind(models.TextChoices):
        DAILY = "daily"
        NIGHT = "night"
        FINAL = "final"  # Its points are those of the night. They name the champion, and no more.

    server = models.ForeignKey(Server, models.CASCADE, related_name="awards", db_index=False)
    day = models.DateField()
    kind = models.CharField(max_length=5, choices=Kind)
    player = models.ForeignKey(Player, models.CASCADE, related_name="awards")
    points = models.PositiveSmallIntegerField()

    class Meta:
        # One night a day, or two friends could hold a dozen.
        constraints = [models.UniqueConstraint("server", "day", "kind", "player", name="one_award")]

    def __str__(self) -> str:
        return f"{self.points} for {self.player}"


class CountedDay(models.Model):
    """A day whose daily has given its points."""

    day = models.DateField(primary_key=True)

    def __str__(self) -> str:
        return str(self.day)
