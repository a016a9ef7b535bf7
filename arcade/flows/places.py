"""The measures that take a result or a player off the leaderboards, or put them back. The host's
hold everywhere, and a moderator's in their own server. Each is written down, and then recounted."""

from django.db import transaction
from django.utils.translation import gettext as _

from arcade.accounts import sanctions
from arcade.accounts.models import Player
from arcade.base.errors import Forbidden
from arcade.discord.models import Exclusion, Server
from duels.heats import running
from duels.heats.models import Act, Finish, Night
from duels.models import Freeze
from leaderboards.scores import standings
from leaderboards.seasons import counting, posts


@transaction.atomic
def judge(finish: Finish, **measures: str | bool) -> None:
    """As the host, who sets or clears `struck_because` and `allowed`."""
    Finish.objects.filter(pk=finish.pk).update(**measures)
    finish.reports.update(host_has_looked=True)
    _follow_finish(finish)


@transaction.atomic
def rule(server: Server, finish: Finish, by: Player, stands: bool | None) -> None:
    """None takes a ruling back."""
    if finish.player == by:
        raise Forbidden(
            _("Ask another moderator, or this site's host, to look at your own result.")
        )
    if stands is None:
        finish.rulings.filter(server=server).delete()
    else:
        finish.rulings.update_or_create(server=server, defaults={"stands": stands})
    kind = {True: Act.Kind.ALLOW, False: Act.Kind.STRIKE, None: Act.Kind.UNRULE}[stands]
    server.acts.create(by=by, kind=kind, player=finish.player, finish=finish)
    _follow_finish(finish)


def exclude(server: Server, player: Player, by: Player) -> None:
    if player == by:
        raise Forbidden(_("Choose someone other than yourself."))
    with transaction.atomic():
        mark = sanctions.mark_of(sanctions.lock(player).username)
        if server.exclusions.get_or_create(mark=mark, defaults={"player": player})[1]:
            server.acts.create(by=by, kind=Act.Kind.EXCLUDE, player=player)
        _follow(player)
    theirs = Night.objects.filter(ended_at=None, channel__server=server, members__player=player)
    for night in theirs:
        with transaction.atomic():  # A night's lock comes before a player's.
            running.freeze_board_of(running.lock_night(night.id), player, Freeze.REMOVAL)


@transaction.atomic
def lift(exclusion: Exclusion, by: Player) -> None:
    if (player := exclusion.player) == by:
        raise Forbidden(_("Ask another moderator to let you back in."))
    sanctions.lock_each(player)
    counting.recount(exclusion.finishes.all())
    if Exclusion.objects.filter(pk=exclusion.pk).delete()[0]:
        exclusion.server.acts.create(by=by, kind=Act.Kind.INCLUDE, player=player)
    if player:
        _follow(player)


def _follow_finish(finish: Finish) -> None:
    if finish.heat_id:
        counting.recount(Finish.objects.filter(pk=finish.pk))
    elif finish.player:
        standings.refresh(finish.player, finish.duel_id)


def _follow(player: Player) -> None:
    standings.refresh(player)
    counting.recount(player.finishes.all())
    posts.revise_about(player)
