"""Erasure moves nobody in a heat: a result keeps its place without a name, or stays out if it was
out. A counted game's goes, as every high score does."""

from django.db.models import Exists, OuterRef, Q

from arcade.accounts.models import Player
from arcade.accounts.personal_data import (
    EXPIRIES,
    Cutoffs,
    Expiry,
    Personal,
    Rows,
    columns,
    in_batches,
)
from arcade.accounts.visibility import is_withheld, withheld
from duels.heats import daily
from duels.heats.models import Act, Finish, Member, Night, Report, Ruling
from duels.heats.models.finishes import NO_REASON
from duels.models import Duel, DuelKind

ACT = columns("server", "kind", "at", "night", "finish")  # Less who did it, and to whom.
NEVER_ENDS = Q(kind=DuelKind.ENDLESS, ended_at=None)  # By itself, so it goes with its account.


def _forget_the_withheld(players: Rows) -> None:
    """Only their accounts keep these out of sight."""
    for model in (Finish, Member):
        model.objects.filter(withheld("player"), player__in=players).delete()
    Night.objects.filter(withheld("maker"), maker__in=players).update(title="")


def _unname_finishes(player: Player) -> None:
    daily.remember_before_erasure(player)
    player.finishes.filter(heat=None).delete()
    _forget_the_withheld(Player.objects.filter(pk=player.pk))
    for exclusion in player.exclusions.all():
        exclusion.finishes.add(*player.finishes.values_list("pk", flat=True))
    Report.objects.filter(finish__player=player).delete()  # Others' words may name them.
    player.finishes.exclude(struck_because="").update(struck_because=NO_REASON)
    player.finishes.update(duel=None)


def _disown_nights(player: Player) -> None:
    made = Night.objects.filter(maker=player)
    unwelcome = [night.pk for night in made.exclude(weekly_at=None) if night.is_maker_out]
    made.filter(pk__in=unwelcome).update(weekly_at=None)
    made.update(title="")


def _hand_over(guest: Player, player: Player) -> None:
    """Their places, under the name that they had there, their nights and their reports. A hidden
    guest's words stay behind, and stay hidden."""
    made = Night.objects.filter(maker=guest)
    if is_withheld(guest):
        made.update(title="")
    else:
        moving = guest.nights.exclude(night__in=player.nights.values("night"))
        Finish.objects.filter(member__in=moving).update(player=player)
        moving.update(player=player)
    made.update(maker=player)
    guest.reports.exclude(finish__reports__reporter=player).update(reporter=player)


def _idle_guests(cutoffs: Cutoffs) -> Rows:
    # A preview must also count the guests whose last duels the same run is about to delete.
    staying = Duel.objects.exclude(NEVER_ENDS, played_at__lt=cutoffs["idle_guests"])
    for name in {"guest_duels", "practice_duels"} & cutoffs.keys():
        staying = staying.exclude(Exists(EXPIRIES[name].rows(cutoffs).filter(pk=OuterRef("pk"))))
    to_come = Night.objects.filter(ended_at=None)
    return Player.objects.filter(
        ~Exists(staying.filter(seats__player=OuterRef("pk"))),
        ~Exists(to_come.filter(maker=OuterRef("pk"))),
        ~Exists(to_come.filter(members__player=OuterRef("pk"))),
        kind=Player.Kind.GUEST,
        last_played_at__lt=cutoffs["idle_guests"],
    )


def _part_with_guests(guests: Rows) -> None:
    _forget_the_withheld(guests)
    Duel.objects.filter(NEVER_ENDS, seats__player__in=guests).delete()


def _rulings_on(finishes: Rows) -> object:
    return list(Ruling.objects.filter(finish__in=finishes).values("finish", "server", "stands"))


Personal(Finish.player, {"heats": columns(), "moderation.rulings": _rulings_on}, _unname_finishes)
Personal(
    Member.player,
    {"nights": columns()},
    erasure=lambda player: player.nights.update(guest_name="", left=True),
    sign_in=_hand_over,
    retention={"idle_guests": Expiry(_idle_guests, 100, before_deleting=_part_with_guests)},
)
Personal(
    Night.maker,
    {"nights-made": columns("id", "title", "planned_at", "time_zone")},
    erasure=_disown_nights,
    retention={"nights": Expiry(lambda ends: Night.objects.filter(ended_at__lt=ends["nights"]), 1)},
    leaving=lambda server: in_batches(Night.objects.filter(channel__server=server), 1),
)
OLD_REPORTS = Expiry(
    lambda ends: Report.objects.filter(made_at__lt=ends["reports"]), text_column="reason"
)
Personal(
    Report.reporter,
    {"moderation.reports_made": columns("finish", "reason", "made_at")},
    retention={"reports": OLD_REPORTS},
)
Personal(Act.player, {"moderation.measures_against_you": ACT})
Personal(
    Act.by,
    {"moderation.your_measures": ACT},
    retention={"server_logs": Expiry(lambda ends: Act.objects.filter(at__lt=ends["server_logs"]))},
    leaving=lambda server: in_batches(Act.objects.filter(server=server)),
)
