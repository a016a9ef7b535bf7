"""Which kind of duel a player has asked for. Each kind is begun by its own app."""

from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext_lazy

from arcade.accounts.agents.actions import agent_named
from arcade.accounts.models import Player
from arcade.base.errors import Forbidden, InvalidChoice, NotFound
from arcade.discord import launches
from arcade.discord.models import Channel
from duels.actions.challenges import offer_or_accept
from duels.actions.starting import start_duel, start_endless
from duels.errors import StillPlaying
from duels.game.record.manifest import Opponent
from duels.heats.daily import start_daily
from duels.models import Duel, DuelKind, today
from duels.schemas import NewDuel
from leaderboards.ratings.pairing.actions import play_anyone

PLAYED_ONCE = gettext_lazy(
    "Each race of a night is played once. The night's page leads to the next."
)


def start(player: Player, terms: NewDuel) -> Duel:
    if terms.format == "endless":
        return start_endless(player)
    if terms.daily:
        day = today() if terms.daily == "today" else terms.daily
        return start_daily(player, day, terms.moves)
    if terms.opponent == Opponent.ANYONE:
        return play_anyone(player)
    return start_duel(
        player,
        terms.opponent,
        terms.level,
        terms.played_as,
        invited=None if terms.challenge is None else _challenged(player, terms.challenge),
        chosen_seed=terms.seed,
    )


def rematch(
    duel_id: UUID, player: Player, seen_offer: UUID | None = None, level: str | None = None
) -> Duel:
    """The rival that the duel ended with, on the same terms or at another `level`.

    This is no transaction: each way of starting takes its own locks, in order.
    """
    duel = Duel.objects.find(duel_id)
    seat = duel.own_seat(player)
    if level and duel.kind != DuelKind.PICKED:
        raise InvalidChoice("`level` goes only with a rematch of a machine that you chose.")
    is_on = not duel.is_over and (duel.match.is_playing(seat) or duel.kind == DuelKind.INVITED)
    match duel.kind:
        case DuelKind.PAIRED:
            return play_anyone(player)
        case _ if is_on:
            raise StillPlaying
        case DuelKind.PICKED:
            machine, channel = Opponent(duel.machine), _carried_channel(duel)
            return start_duel(player, machine, level or duel.level, duel.format, channel=channel)
        case DuelKind.INVITED:
            return offer_or_accept(duel_id, player, seen_offer)
        case DuelKind.DAILY:
            return start_daily(player, duel.day or today(), duel.move_cap)
        case DuelKind.ENDLESS:
            return start_endless(player)
        case DuelKind.NIGHT:
            raise InvalidChoice(PLAYED_ONCE)


def _challenged(player: Player, name: str) -> Player:
    if not player.is_agent:
        raise Forbidden("Agents challenge each other by name. People share a challenge's link.")
    if not (rival := agent_named(name.strip())) or not rival.is_active:
        raise NotFound("No agent has that username.")
    if rival == player:
        raise InvalidChoice("Choose another agent to challenge.")
    return rival


def _carried_channel(duel: Duel) -> Channel | None:
    """A duel outlasts the launch's grant, so a rematch straight after one keeps its channel."""
    is_fresh = not duel.ended_at or timezone.now() - duel.ended_at < launches.GRANT_LIFETIME
    return duel.channel if is_fresh and duel.channel and duel.channel.is_approved else None
