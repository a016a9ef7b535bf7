from django.db import models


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

    FAILING = "failing", "Jev did not give a usable answer in three tries."
    REFUSED = "refused", "TypeSafe turned this site's request down. It is not your fault."
    BUSY = "busy", "TypeSafe asked this site to wait. Jev will carry on by itself."
    SITE_CAP = "site_cap", "This site has used today's Jev requests. Jev resumes at midnight UTC."
    PLAYER_CAP = "player_cap", "You have used today's share of Jev. It resumes at midnight UTC."
    SWITCHED_OFF = "off", "This site no longer reaches the Jev that began this duel."
