"""Whatever takes a result or a player off the boards, or puts them back. The host's word holds
everywhere, and a moderator's in their own server. Points, podiums and posts follow."""

from collections.abc import Callable

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from arcade.accounts import sanctions
from arcade.accounts.models import Player
from arcade.base.errors import Forbidden
from arcade.discord.models import Exclusion, Server
from duels.heats import running
from duels.heats.models import Act, Finish, Night, NightHeat
from duels.heats.running import lock_night
from duels.models import Heat, today
from leaderboards.scores import standings
from leaderboards.seasons import actions as seasons
from leaderboards.seasons import posts
from leaderboards.seasons.models import Award


def strike(finish: Finish, reason: str) -> None:
    """As the host. An empty reason restores it."""
    _change(finish, lambda: Finish.objects.filter(pk=finish.pk).update(struck_because=reason))
    finish.reports.update(host_has_looked=True)


def allow(finish: Finish) -> None:
    """As the host: one that is held takes its place, and one that was reported keeps it."""
    _change(finish, lambda: Finish.objects.filter(pk=finish.pk).update(held_for=""))
    finish.reports.update(host_has_looked=True)


def rule(server: Server, by: Player, finish: Finish, stands: bool | None) -> None:
    """None takes a ruling back."""
    if stands and finish.held_for and finish.player == by:
        raise Forbidden(
            _("Ask another moderator, or this site's host, to look at your own result.")
        )
    kind = {True: Act.Kind.ALLOW, False: Act.Kind.STRIKE, None: Act.Kind.UNRULE}[stands]

    def write() -> None:
        if stands is None:
            finish.rulings.filter(server=server).delete()
        else:
            finish.rulings.update_or_create(server=server, defaults={"stands": stands})
        server.acts.create(by=by, kind=kind, player=finish.player, finish=finish)

    _change(finish, write)


@transaction.atomic
def _change(finish: Finish, write: Callable[[], object]) -> None:
    if not (member := finish.member):
        day = Heat.objects.select_for_update(no_key=True).get(pk=finish.heat_id)
        write()
        seasons.recount_daily(day)
        return
    night = lock_night(member.night_id)
    write()
    if (heat := NightHeat.objects.get(pk=finish.heat_id)).is_over:
        # The field that was scored, whoever has been hidden or put back since.
        field = heat.finishes.standing().filter(Q(points__isnull=False) | Q(pk=finish.pk))
        running.give_points(heat, list(field))
        seasons.recount_night(night)
    running.announce_on_commit(night)


def exclude(server: Server, by: Player, player: Player) -> None:
    """The others move up in this month's results. An earlier month only loses their line."""
    if player == by:
        raise Forbidden(_("Choose someone other than yourself."))
    with transaction.atomic():
        mark = sanctions.mark_of(sanctions.lock(player).username)
        if server.exclusions.get_or_create(mark=mark, defaults={"player": player})[1]:
            server.acts.create(by=by, kind=Act.Kind.EXCLUDE, player=player)
        standings.refresh(player)
    _follow_exclusion(server, player, Q(day__gte=today().replace(day=1)))


def lift(exclusion: Exclusion, by: Player) -> None:
    server, player = exclusion.server, exclusion.player
    if player == by:
        raise Forbidden(_("Ask another moderator to let you back in."))
    with transaction.atomic():
        sanctions.lock_each(player)
        if Exclusion.objects.filter(pk=exclusion.pk).delete()[0]:
            server.acts.create(by=by, kind=Act.Kind.INCLUDE, player=player)
        if player:
            standings.refresh(player)
    if player:
        _follow_exclusion(server, player, Q(points=0))


def _follow_exclusion(server: Server, player: Player, affected: Q) -> None:
    """Each night and day has its own lock, and so its own transaction. A repeat is harmless."""
    awards = server.awards.filter(affected, player=player)
    days = awards.values("day")
    counted = Q(ended_at=None) | Q(ended_at__date__in=days) | Q(final_of__in=days)
    theirs = Night.objects.filter(counted, channel__server=server, members__player=player)
    for night_id in list(theirs.values_list("pk", flat=True)):
        with transaction.atomic():
            night = lock_night(night_id)
            if not night.ended_at and server.excludes(player):
                running.freeze_board_of(night, player)
            seasons.recount_night(night)
    for day in list(awards.filter(kind=Award.Kind.DAILY).values_list("day", flat=True)):
        with transaction.atomic():
            if heat := Heat.objects.select_for_update(no_key=True).filter(day=day).first():
                seasons.recount_daily(heat, server)
    posts.revise_about(player)
