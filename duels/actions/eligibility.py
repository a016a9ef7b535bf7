"""Who may play whom, and whether it will count. Pages say beforehand what actions then enforce."""

from django.conf import settings
from django.utils.translation import gettext as _

from arcade.accounts.models import Player, SiteOptions
from arcade.discord import launches
from arcade.discord.models import Channel
from duels.actions import budget
from duels.game.record.manifest import Opponent
from duels.game.rules.formats import CLASSIC
from duels.models import Ladder


def why_jev_is_closed(player: Player | None) -> str | None:
    if not settings.TYPESAFE_API_KEY:
        return _("Jev is off on this site. A host turns it on by setting TYPESAFE_API_KEY in .env.")
    if player and player.is_agent:
        return _("Jev plays people only. Agents can duel the engine, or each other.")
    if SiteOptions.get_solo().jev_needs_launch and not (player and launches.has_launched(player)):
        return _(
            "Jev is kept for this site's communities. Type /2048 in their Discord channel first."
        )
    if (player is None or player.is_guest) and not settings.JEV_FOR_GUESTS:
        return _("Jev plays people who have signed in with Discord.")
    if not launches.is_vouched_for(player):
        return _(
            "Jev costs this site's host money, and is kept for the servers that they have chosen."
        )
    return budget.why_no_new_duel(player)


def ladder_for(player: Player | None, opponent: Opponent, rules: str = CLASSIC) -> str:
    if player is None or not player.is_person or opponent == Opponent.FRIEND or rules != CLASSIC:
        return ""
    if opponent == Opponent.JEV:
        return Ladder.RANKED
    return Ladder.PRACTICE if player.lists_practice else ""


def explain_ladder(player: Player | None, opponent: Opponent) -> str:
    """Less any channel, whose grant may run out while the page is open."""
    ladder = ladder_for(player, opponent)
    if opponent == Opponent.FRIEND:
        return _("No high score comes of it: friends could tell each other the tiles.")
    if player is None or not player.is_person:
        return _("For a place on the high scores, sign in with Discord before you start.")
    if ladder == Ladder.PRACTICE:
        return _("Counts on the high scores against the engine, if you play to the end.")
    if ladder != Ladder.RANKED:
        return _("Does not count: your profile keeps duels against the engine off the high scores.")
    return where_jev_counts(None)


def where_jev_counts(channel: Channel | None) -> str:
    if channel:
        return _("Public. Counts on the high scores of %(channel)s, its server and the World.") % {
            "channel": channel
        }
    return _("Public. Counts on the World's high scores; start from /2048 to count for a channel.")
