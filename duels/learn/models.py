from django.db import models

from arcade.accounts.models import Player


class Ascent(models.Model):
    """The best that a player's own board has done on one peak. It outlives their duels."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="ascents", db_index=False)
    goal = models.PositiveSmallIntegerField()
    stars = models.PositiveSmallIntegerField(default=0)
    furthest = models.PositiveSmallIntegerField(default=0)  # `Format.progress`.
    furthest_in = models.UUIDField(null=True)  # The duel that first came so far.

    class Meta:
        constraints = [models.UniqueConstraint("player", "goal", name="one_ascent_a_peak")]

    def __str__(self) -> str:
        return f"Ascent of {self.goal}"


class PassedLesson(models.Model):
    player = models.ForeignKey(Player, models.CASCADE, related_name="lessons", db_index=False)
    name = models.CharField(max_length=20)

    class Meta:
        constraints = [models.UniqueConstraint("player", "name", name="one_pass_a_lesson")]

    def __str__(self) -> str:
        return f"Lesson {self.name}"
