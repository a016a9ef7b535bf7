from django.db import models
from django.utils.translation import gettext_lazy


class Ladder(models.TextChoices):
    """The kinds of leaderboard that a duel can count on."""

    RANKED = "ranked"
    PRACTICE = "practice"
    DAILY = "daily"
    NIGHT = "night"


class Meeting(models.TextChoices):
    """How a duel's seats met, whoever sits in them."""

    PICKED = "picked"  # A player chose their opponent's level.
    INVITED = "invited"
    HEAT = "heat"  # Many play one seed: the daily, or a game night's.
    PAIRED = "paired"  # By Play anyone.


class Visibility(models.TextChoices):
    PRIVATE = "private"
    LINK = "link"  # Open to anyone who has the address, and listed nowhere.
    LISTED = "listed"


class Pause(models.TextChoices):
    """Why Jev's seat has stopped, in the words that the player reads."""

    FAILING = "failing", gettext_lazy("Jev did not give a usable answer in three tries.")
    REFUSED = (
        "refused",
        gettext_lazy("TypeSafe turned this site's request down. It is not your fault."),
    )
    BUSY = "busy", gettext_lazy("TypeSafe asked this site to wait. Jev will carry on by itself.")
    SITE_CAP = (
        "site_cap",
        gettext_lazy("This site has used today's Jev requests. Jev resumes at midnight UTC."),
    )
    PLAYER_CAP = (
        "player_cap",
        gettext_lazy("You have used today's share of Jev. It resumes at midnight UTC."),
    )
    SWITCHED_OFF = "off", gettext_lazy("This site no longer reaches the Jev that began this duel.")
