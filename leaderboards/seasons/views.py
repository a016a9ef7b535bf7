from datetime import date

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from arcade.accounts.callers import caller_of
from arcade.accounts.models import Player
from arcade.base.errors import NotFound
from arcade.base.ranking import PAGE_SIZE
from arcade.discord.models import Server
from duels.heats.models import Night
from duels.models import today
from leaderboards.seasons import actions, finals, table

CHAMPIONS_NAMED = 12
NIGHTS_LISTED = 31


def server_open_to(viewer: Player | None, discord_id: str) -> Server:
    own = Server.objects.of(viewer) if viewer else Server.objects.none()
    open_to_viewer = Server.objects.all() if viewer and viewer.is_staff else own
    if not (discord_id.isdecimal() and (server := open_to_viewer.filter(pk=discord_id).first())):
        raise NotFound("A season is shown to its server's members. Type /2048 there, and sign in.")
    return server


def season_page(request: HttpRequest, discord_id: str) -> HttpResponse:
    viewer = caller_of(request)
    server = server_open_to(viewer, discord_id)
    this_month = today().replace(day=1)
    try:
        month = date.fromisoformat(f"{request.GET.get('month') or f'{this_month:%Y-%m}'}-01")
    except ValueError:
        raise NotFound("Give a month like 2027-01.") from None
    lines = table.table(server, month)
    earlier = server.awards.filter(day__lt=this_month, points__gt=0)
    past = earlier.dates("day", "month", order="DESC")
    nights = Night.objects.filter(channel__server=server, members__points__gt=0).distinct()
    nights = nights.filter(ended_at__year=month.year, ended_at__month=month.month)
    final, had_final = finals.awaited(server, month), bool(table.final(server, month))
    is_decided = month < this_month and not final
    context = {
        "tab": "season",
        "server": server,
        "servers": Server.objects.of(viewer) if viewer else [],
        "month": month,
        "is_over": month < this_month,
        "page": Paginator(lines, PAGE_SIZE).get_page(request.GET.get("page")),
        "champions": table.champions(server, month) if had_final or is_decided else [],
        "had_final": had_final,
        "final": final,
        "own": next((line for line in lines if line.player == viewer), None),
        "past": [
            (each, finals.named_champions(server, each) if age < CHAMPIONS_NAMED else [])
            for age, each in enumerate(past)
        ],
        "nights": nights.order_by("-ended_at")[:NIGHTS_LISTED],
        "points_by_place": actions.POINTS_BY_PLACE,
        "results_that_count": table.RESULTS_THAT_COUNT,
    }
    return render(request, "leaderboards/season.html", context)
