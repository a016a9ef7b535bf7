from django.conf import settings
from django.urls import reverse

from arcade.base.errors import Refusal
from arcade.base.types import Json
from arcade.discord import launches
from arcade.discord.commands import Call, command
from arcade.discord.messages import link, privacy_link, private, public
from arcade.discord.people import player_for
from duels.actions import challenges
from duels.actions.starting import start_duel
from duels.game.record.manifest import Opponent
from duels.game.rules.formats import CLASSIC, FULL_LENGTH, HIGHEST, PEAKS, SPRINT_LENGTH, named
from duels.models import Duel, Visibility

OPPONENT = {"type": 6, "name": "opponent", "description": "Challenge someone in this server"}
OPEN = {"type": 5, "name": "open", "description": "Post a challenge that anyone here can take"}
RACE = {"type": 5, "name": "summit", "description": "Make the challenge a race to 8192"}
PEAK = {
    "type": 4,
    "name": "goal",
    "description": "Make the challenge a race to this tile",
    "choices": [{"name": str(goal), "value": goal} for goal in PEAKS],
}
SPRINT = {"type": 5, "name": "sprint", "description": "Make the challenge 256 moves long"}


@command("2048", "Play a duel of 2048", OPPONENT, OPEN, RACE, PEAK, SPRINT)
def play(call: Call) -> Json:
    is_challenge = "opponent" in call.options or call.options.get("open")
    return challenge(call) if is_challenge else launch(call)


def launch(call: Call) -> Json:
    token = launches.issue(call.user.id, call.channel)
    return private(
        "This link is yours alone. It works once, in the next 5 minutes.",
        link("Play 2048", f"{settings.ARCADE_ORIGIN}{reverse('discord_launch')}?token={token}"),
        privacy_link(),
    )


def challenge(call: Call) -> Json:
    rival = call.mentioned.get(call.options.get("opponent", ""))
    if "opponent" in call.options and (rival is None or rival.bot or rival.id == call.user.id):
        raise Refusal("Choose another person to challenge.")
    moves = SPRINT_LENGTH if call.options.get("sprint") else FULL_LENGTH
    format_, terms = named(CLASSIC, moves), f"2048, over {moves:,} moves at most"
    if call.options.get("summit") or "goal" in call.options:
        format_ = PEAKS[call.options.get("goal", HIGHEST)]
        terms = f"a Summit, a five-minute race to {format_.goal}"
    if rival:
        other = player_for(rival)
        if Duel.objects.challenging(other).of(call.player).exists():  # Each would notify them.
            raise Refusal("You have challenged them already, and they have not answered yet.")
        duel = challenges.challenge(call.player, other, format_, Visibility.LINK)
        whom, who_plays = f"<@{rival.id}>", "Only those two can play"
    else:
        duel = start_duel(call.player, Opponent.FRIEND, None, format_, visibility=Visibility.LINK)
        whom, who_plays = "anyone", "The first to accept plays"
    news = f"challenges {whom} to {terms}. {who_plays}, starting in the next 24 hours."
    if duel.match.has_two_players:
        news = f"accepts the challenge of {whom} to {terms}."
    return public(
        f"<@{call.user.id}> {news}{' Others can watch by the link.' if duel.is_public else ''}",
        ("Open the duel", f"{duel.get_absolute_url()}?invite={duel.invite}"),
        *([rival.id] if rival else []),
    )
