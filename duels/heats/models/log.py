from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from arcade.accounts.models import Player
from arcade.discord.models import Server
from duels.heats.models.finishes import Finish
from duels.heats.models.nights import Night


class Act(models.Model):
    """A line of a server's log. It holds no name, so erasure takes its people out of it."""

    class Kind(models.TextChoices):
        # Translators: %(night)s is "the night of 8 January", or "a deleted night".
        START = "start", _("%(by)s started %(night)s")
        UNSTART = "unstart", _("%(by)s took back the start of %(night)s")
        END = "end", _("%(by)s ended %(night)s")
        REOPEN = "reopen", _("%(by)s reopened %(night)s")
        STOP = "stop", _("%(by)s stopped %(night)s from repeating")
        REPEAT = "repeat", _("%(by)s made %(night)s weekly")
        REMOVE = "remove", _("%(by)s removed %(player)s")
        ADMIT = "admit", _("%(by)s let %(player)s back in")
        EXCLUDE = "exclude", _("%(by)s excluded %(player)s")
        INCLUDE = "include", _("%(by)s lifted the exclusion of %(player)s")
        STRIKE = "strike", _("%(by)s disqualified the result of %(player)s")
        ALLOW = "allow", _("%(by)s allowed the result of %(player)s")
        UNRULE = "unrule", _("%(by)s took back the ruling on %(player)s")

    server = models.ForeignKey(Server, models.CASCADE, related_name="acts")
    by = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="acts")
    kind = models.CharField(max_length=8)
    at = models.DateTimeField(default=timezone.now, db_index=True)
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="measures")
    night = models.ForeignKey(Night, models.SET_NULL, null=True, related_name="+")
    finish = models.ForeignKey(Finish, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return str(self.Kind(self.kind).label)
