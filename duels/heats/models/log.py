from django.db import models
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.accounts.visibility import is_withheld
from arcade.discord.models import Server
from duels.heats.models.finishes import Finish
from duels.heats.models.nights import Night


class Act(models.Model):
    """A line of a server's log. It holds no name, so erasure takes its people out of it."""

    class Kind(models.TextChoices):
        START = "start", "started"
        UNSTART = "unstart", "took back the start of"
        END = "end", "ended"
        REOPEN = "reopen", "reopened"
        STOP = "stop", "stopped the weekly"
        REPEAT = "repeat", "made weekly"
        REMOVE = "remove", "removed"
        ADMIT = "admit", "let back in"
        EXCLUDE = "exclude", "excluded"
        INCLUDE = "include", "lifted the exclusion of"
        STRIKE = "strike", "struck the result of"
        ALLOW = "allow", "allowed the result of"
        UNRULE = "unrule", "took back the ruling on"

    server = models.ForeignKey(Server, models.CASCADE, related_name="acts")
    by = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="acts")
    kind = models.CharField(max_length=8, choices=Kind)
    at = models.DateTimeField(default=timezone.now, db_index=True)
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="measures")
    night = models.ForeignKey(Night, models.SET_NULL, null=True, related_name="+")
    finish = models.ForeignKey(Finish, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.get_kind_display()

    @property
    def actor(self) -> Player | None:
        return None if self.by and is_withheld(self.by) else self.by

    @property
    def subject(self) -> Player | None:
        return None if self.player and is_withheld(self.player) else self.player
