from django.conf import settings
from django.http import HttpRequest

from arcade.base import languages
from arcade.base.types import Json
from arcade.discord import has_sign_in
from duels.game.rules.formats import FULL_LENGTH, SPRINT_LENGTH
from duels.review.models import Timing

# Scripts read these from the page, so that no number is written twice.
CONSTANTS = {
    "fullLength": FULL_LENGTH,
    "sprintLength": SPRINT_LENGTH,
    "timingSamples": Timing.MOST_A_REPORT,
}


def for_every_page(request: HttpRequest) -> Json:
    holder = vars(request).get("holder")  # Of a pass, once the view has asked `caller_of`.
    return ({"user": holder} if holder else {}) | {
        "origin": settings.ARCADE_ORIGIN,
        "discord_sign_in": has_sign_in(),
        "constants": CONSTANTS,
        **languages.for_a_page(),
    }
