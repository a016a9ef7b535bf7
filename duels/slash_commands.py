from django.conf import settings
from django.contrib.humanize.templatetags.humanize import intcomma
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from arcade.accounts.models import Player
from arcade.base.errors import Refusal
from arcade.base.text import joined
from arcade.base.types import Json
from arcade.discord import launches
from arcade.discord.commands import NUMBER, SWITCH, USER, Call, command, option
from arcade.discord.messages import link, mention_of, personal_link, privacy_link, private, public
from arcade.discord.people import player_for
from duels.actions import challenges
from duels.actions.starting import start_duel
from duels.game.record.manifest import Opponent
from duels.game.rules.formats import CLASSIC, FULL_LENGTH, HIGHEST, PEAKS, SPRINT_LENGTH, named
from duels.models import Duel, Visibility

OPPONENT = option(USER, "opponent", pgettext_lazy("command", "Challenge someone in this server"))
OPEN = option(
    SWITCH, "open", pgettext_lazy("command", "Post a challenge that anyone here can take")
)
RACE = option(SWITCH, "summit", pgettext_lazy("command", "Make the challenge a race to 8192"))
PEAK = option(
    NUMBER,
    "goal",
    pgettext_lazy("command", "Make the challenge a race to this tile"),
    choices=[{"name": str(goal), "value": goal} for goal in PEAKS],
)
SPRINT = option(SWITCH, "sprint", pgettext_lazy("command", "Make the challenge 256 moves long"))


@command(
    "2048", pgettext_lazy("command", "Play a duel of 2048"), OPPONENT, OPEN, RACE, PEAK, SPRINT
)
def play(call: Call) -> Json:
    is_challenge = "opponent" in call.options or call.options.get("open")
    return challenge(call) if is_challenge else launch(call)


def launch(call: Call) -> Json:
    token = launches.issue(call.user.id, call.channel)
    return private(
        _("This link is yours alone. It works once, in the next 5 minutes."),
        link(_("Play 2048"), f"{settings.ARCADE_ORIGIN}{reverse('discord_launch')}?token={token}"),
        privacy_link(),
    )


def challenge(call: Call) -> Json:
    rival = call.mentioned.get(call.options.get("opponent", ""))
    if "opponent" in call.options and (rival is None or rival.bot or rival.id == call.user.id):
        raise Refusal(_("Choose another person to challenge."))
    format_ = named(CLASSIC, SPRINT_LENGTH if call.options.get("sprint") else FULL_LENGTH)
    if call.options.get("summit") or "goal" in call.options:
        format_ = PEAKS[call.options.get("goal", HIGHEST)]
    if other := player_for(rival) if rival else None:
        if Duel.objects.challenging(other).of(call.player).exists():  # Each would notify them.
            raise Refusal(_("You have challenged them already, and they have not answered yet."))
        duel = challenges.challenge(call.player, other, format_, Visibility.LINK)
    else:
        duel = start_duel(call.player, Opponent.FRIEND, None, format_, visibility=Visibility.LINK)
    if other and not other.named_in_posts:
        return private(
            _("They chose not to be named in channels, so only the site tells them of it."),
            personal_link(_("Open the duel"), duel.get_absolute_url(), call.user.id),
        )
    with call.in_public():
        return _announcement(duel, call.player, rival.id if rival else None)


def _announcement(duel: Duel, maker: Player, rival_id: str | None) -> Json:
    terms = _("2048, over %(moves)s moves at most") % {"moves": intcomma(duel.move_cap)}
    if goal := duel.format.goal:
        terms = _("a five-minute race to %(goal)s") % {"goal": goal}
    if duel.match.has_two_players:
        # Translators: %(terms)s is "a five-minute race to…" or "2048, over…".
        news = _("%(maker)s accepts the challenge of %(rival)s to %(terms)s.")
    elif rival_id:
        news = _(
            "%(maker)s challenges %(rival)s to %(terms)s. Only those two can play. The challenge "
            "lasts a week."
        )
    else:
        news = _(
            "%(maker)s challenges anyone to %(terms)s. The first to accept plays. The challenge "
            "lasts a week."
        )
    news %= {"maker": mention_of(maker), "rival": f"<@{rival_id}>", "terms": terms}
    return public(
        joined(news, _("Others can watch by the link.") if duel.is_public else None),
        (_("Open the duel"), f"{duel.get_absolute_url()}?invite={duel.invite}"),
        *([rival_id] if rival_id else []),
    )
