from collections.abc import Iterator
from datetime import MAXYEAR, MINYEAR, date, timedelta
from functools import partial

from django.core.paginator import Paginator
from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from arcade.accounts.callers import caller_of
from arcade.base.errors import NotFound
from arcade.base.ranking import PAGE_SIZE
from arcade.discord.models import Server
from duels.heats.models import Finish, Night
from duels.models import end_of, last_day_of_month, today
from leaderboards.seasons import counting, finals, table

NIGHTS_LISTED = 31


def season_page(request: HttpRequest, discord_id: str) -> HttpResponse:
    viewer = caller_of(request)
    server = Server.objects.open_to(viewer, discord_id)
    this_month = today().replace(day=1)
    try:
        month = date.fromisoformat(f"{request.GET.get('month') or f'{this_month:%Y-%m}'}-01")
        if not MINYEAR < month.year < MAXYEAR:
            raise ValueError
    except ValueError:
        raise NotFound(_("Give a month like 2027-01.")) from None
    lines = table.table(server, month)
    page = Paginator(lines, PAGE_SIZE).get_page(request.GET.get("page"))
    page.object_list = table.with_players(page.object_list)
    first, after = end_of(month - timedelta(days=1)), end_of(last_day_of_month(month))
    of_month = Q(ended_at__gte=first, ended_at__lt=after) | Q(final_of=last_day_of_month(month))
    was_played = Exists(Finish.objects.filter(heat=OuterRef("heats"), points__gt=0))
    nights = Night.objects.filter(of_month, channel__server=server).order_by("-ended_at")
    nights = nights.annotate(played=Count("heats", filter=was_played)).filter(played__gt=0)
    context = {
        "tab": "season",
        "server": server,
        "servers": Server.objects.of(viewer) if viewer else [],
        "month": month,
        "is_over": month < this_month,
        "page": page,
        "champions": finals.champions(server, month),
        "had_final": partial(table.final, server, month),  # Read only if there is a champion.
        "final": finals.awaited(server, month),
        "own": next((line for line in lines if viewer and line.key == viewer.pk), None),
        "past": [
            (each, [] if age else finals.champions(server, each))
            for age, each in enumerate(_months_before(this_month, server))
        ],
        "nights": nights.select_related("maker", "channel__server")[:NIGHTS_LISTED],
        "points_by_place": counting.POINTS_BY_PLACE,
        "results_that_count": table.RESULTS_THAT_COUNT,
    }
    return render(request, "leaderboards/season.html", context)


def _months_before(month: date, server: Server) -> Iterator[date]:
    """Back to its first, latest first. Only that one is given its champion: each needs a table."""
    first = server.awards.filter(points__gt=0).order_by("day").values_list("day", flat=True).first()
    while first and first < month:
        yield (month := (month - timedelta(days=1)).replace(day=1))
