"""Reads a page of a board in a fixed number of queries, none of which grows with its players."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet, Sum
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.base.errors import NotFound
from arcade.base.ranking import PAGE_SIZE, Leaderboard, ranked, stretch
from arcade.base.types import Json
from arcade.discord.models import Channel
from duels.actions.starting import provider_host
from duels.game.record import manifest
from duels.game.record.manifest import Opponent
from duels.game.rules.formats import ENDLESS, FULL_LENGTH, MOST_MOVES
from duels.models import Ladder, Visibility
from leaderboards.models import Partition, Result, ScoreBoard, Standing, Tally
from leaderboards.scores.standings import periods_at, terms_of, visible_results

OPPONENTS = {Ladder.RANKED: Opponent.JEV, Ladder.PRACTICE: Opponent.ENGINE}


@dataclass(frozen=True)
class Row:
    rank: int
    player: Player
    result: Result


def main_ladder() -> Ladder:
    """The World's ladder to show first: the counted game's, unless only a duel's has scores."""
    if liveliest(Ladder.ENDLESS) or not liveliest(of_duels := main_duel_ladder()):
        return Ladder.ENDLESS
    return of_duels


def main_duel_ladder() -> Ladder:
    """Jev's where it is on, unless only the other has scores."""
    ladders = [Ladder.RANKED, Ladder.PRACTICE][:: 1 if settings.TYPESAFE_API_KEY else -1]
    return next(filter(liveliest, ladders), ladders[0])


def liveliest(
    ladder: Ladder, scope: str = "world", level: str | None = None, move_cap: int = 0
) -> Partition | None:
    """The partition to show first: of the current ones with a score here, the one last played."""
    boards = _boards_with_scores().filter(scope=scope, period="all")
    terms = {"ladder": ladder, "level": level, "move_cap": move_cap}
    partitions = Partition.objects.filter(
        Exists(boards.filter(partition=OuterRef("pk"))),
        **{name: value for name, value in terms.items() if value},
    )
    for partition in partitions.order_by("-last_result_at"):
        current = _current_terms(ladder, partition.level, partition.move_cap)
        if current.items() <= vars(partition).items():
            return partition
    return None


def _boards_with_scores() -> QuerySet[ScoreBoard]:
    """By the tallies, which stay few whatever plan the database chooses."""
    return ScoreBoard.objects.filter(
        Exists(Tally.objects.filter(board=OuterRef("pk"), players__gt=0))
    )


def current_partition(
    ladder: Ladder, level: str = "", move_cap: int = FULL_LENGTH
) -> Partition | None:
    """Where a duel would count if it started now."""
    return Partition.objects.filter(**_current_terms(ladder, level, move_cap)).first()


def _current_terms(ladder: Ladder, level: str, move_cap: int) -> Json:
    if ladder == Ladder.ENDLESS:
        return terms_of(ladder, manifest.build(None, "", MOST_MOVES, rules=ENDLESS))
    terms = manifest.build(
        OPPONENTS[ladder], level, move_cap, model=settings.JEV_MODEL, provider_host=provider_host()
    )
    return terms_of(ladder, terms)


def scopes_open_to(viewer: Player | None) -> dict[str, str]:
    """Each board's scope and title. Community boards are for those who launched from there."""
    channels = Channel.objects.none()
    if viewer and viewer.is_staff:
        channels = Channel.objects.filter(
            Q(approved=True) | Q(memberships__isnull=False)
        ).distinct()
    elif viewer:
        channels = Channel.objects.filter(memberships__in=viewer.memberships.launched())
    scopes = {"world": _("World")}
    for channel in channels.select_related("server").order_by("server", "name", "pk"):
        scopes[f"server/{channel.server_id}"] = str(channel.server)
        # A server with no name of its own is already called after a channel.
        title = _("%(channel)s in %(server)s") if channel.server.name else "%(channel)s"
        scopes[f"channel/{channel.id}"] = title % {"channel": channel, "server": channel.server}
    seen = Counter[str]()  # Discord lets two servers, or two channels of one, share a name.
    for scope, title in scopes.items():
        seen[title] += 1
        scopes[scope] = f"{title} ({seen[title]})" if seen[title] > 1 else title
    return scopes


def past_periods(partition: Partition | None, scope: str) -> dict[str, str]:
    """Each month, and then each week, that is over and has a score: its key, and its title."""
    boards = _boards_with_scores().filter(partition=partition, scope=scope)
    past = boards.exclude(period__in=periods_at(timezone.now()).values()).order_by("-period")
    keys = sorted(past.values_list("period", flat=True), key=lambda key: "W" in key)
    return {key.lower(): _title_of(key) for key in keys}


def _title_of(period: str) -> str:
    if "W" in period:
        return _("The week of %(day)s") % {
            "day": date_format(date.fromisoformat(f"{period}-1"), _("j F Y"))
        }
    return date_format(date.fromisoformat(f"{period}-01"), _("F Y"))


def check_scope(scope: str, viewer: Player | None, open_scopes: dict[str, str]) -> None:
    if scope not in open_scopes and not (viewer and viewer.is_staff):
        raise NotFound(_("That leaderboard is shown to those who have lately typed /2048 there."))


def read_page(
    partition: Partition | None,
    scope: str = "world",
    period: str = "all",
    *,
    viewer: Player | None = None,
    start: int | None = None,
    size: int = PAGE_SIZE,
) -> Leaderboard[Row]:
    key = periods_at(timezone.now()).get(period, period.upper())
    board = partition.boards.filter(scope=scope, period=key).first() if partition else None
    if board is None:
        return Leaderboard()
    standings = board.standings.select_related("player", "result__partition").order_by("place")
    if board.partition.is_endless:  # For a row's links to its replay and to report it.
        standings = standings.select_related("result__duel__finish")
    shown, earlier, following = stretch(standings, start, size)
    own = standings.filter(player=viewer).first() if viewer else None

    top_score = shown[0].score if shown else 0
    counts = board.tallies.aggregate(
        everyone=Sum("players", default=0),
        above_page=Sum("players", filter=Q(score__gt=top_score), default=0),
        at_top_score=Sum("players", filter=Q(score=top_score), default=0),
        above_own=Sum("players", filter=Q(score__gt=own.score if own else 0), default=0),
    )
    tied = counts["at_top_score"] - sum(each.score == top_score for each in shown)
    in_order = ranked(shown, lambda each: each.score, counts["above_page"], max(tied, 0))
    rows = [Row(rank, each.player, each.result) for rank, each in in_order]
    own_row = Row(counts["above_own"] + 1, own.player, own.result) if own else None
    return Leaderboard(rows, counts["everyone"], own_row, earlier, following and following.place)


def revision() -> int:
    """A key for anything kept of the boards: a publication, hiding, ban or erasure changes it."""
    return Partition.objects.aggregate(total=Sum("revision", default=0))["total"]


def recent_results(count: int) -> list[Result]:
    """A counted game may be one move long, so it shows only if it is listed and holds a place."""
    is_placed = Exists(Standing.objects.filter(result=OuterRef("pk"), board__scope="world"))
    results = visible_results().filter(
        ~Q(partition__ladder=Ladder.ENDLESS) | Q(is_placed, duel__visibility=Visibility.LISTED)
    )
    return list(results.select_related("player", "partition").order_by("-pk")[:count])
