"""`/2048-mod`, and the page that it opens: one server's nights, people, results and log.

The address proves nothing. Each request asks what Discord last said of the viewer's permissions,
and finds its subject among that server's own.
"""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.db.models import Count, Exists, Max, OuterRef, Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from arcade.accounts.callers import caller_of
from arcade.accounts.models import Player
from arcade.accounts.visibility import withheld
from arcade.base.errors import Forbidden, NotFound, Refusal
from arcade.base.ranking import PAGE_SIZE
from arcade.base.text import joined, one_line
from arcade.base.types import Json
from arcade.discord.commands import Call, command
from arcade.discord.launches import MODERATOR_LIFETIME
from arcade.discord.messages import personal_link, private
from arcade.discord.models import Membership, Server
from arcade.flows import organising, places
from duels.heats import running
from duels.heats.models import Finish, Member, Night, Report, Ruling
from leaderboards.models import Standing

MINUTES = MODERATOR_LIFETIME // timedelta(minutes=1)
MOST_LISTED = 20
LOOKS_BACK = timedelta(days=45)  # For results that await a ruling.


@command(
    "2048-mod",
    pgettext_lazy(
        "command", "Moderate this server's game nights and leaderboards (Manage Server or Events)"
    ),
)
def open_page(call: Call) -> Json:
    if not call.member.may_moderate:
        raise Forbidden(_("That takes the Manage Server or the Manage Events permission."))
    if not call.moderates:
        raise Forbidden(_("Manage Events does not count in a voice channel. Use a text channel."))
    path = reverse("moderating", args=[call.channel.server_id])
    return private(
        _("This page is yours alone, for the next %(minutes)s minutes.") % {"minutes": MINUTES},
        personal_link(_("Moderate"), path, call.user.id),
    )


def moderators_page(request: HttpRequest, discord_id: str) -> HttpResponse:
    if not (viewer := caller_of(request)):
        return redirect_to_login(request.get_full_path(), "discord_login")
    server = Server.objects.filter(pk=discord_id).first() if discord_id.isdecimal() else None
    if server and not server.is_active and _members(server).filter(player=viewer).exists():
        raise Forbidden(server.why_inactive)
    if not (server and server.is_moderated_by(viewer)):
        raise Forbidden(
            _(
                "This page opens for %(minutes)s minutes after you type /2048-mod in its server, "
                "with the Manage Server or the Manage Events permission. Nothing was changed."
            )
            % {"minutes": MINUTES}
        )
    if request.method == "POST":
        try:
            messages.success(request, _act(server, viewer, request.POST.get("act", "")))
        except Refusal as refusal:
            messages.error(request, refusal.message)
        return HttpResponseRedirect(request.get_full_path())
    if "player" in request.GET:
        person = _one(_people(server), request.GET["player"])
        return render(request, "moderating/person.html", _about(server, person))
    return render(request, "moderating/server.html", _overview(server, request))


def _act(server: Server, by: Player, order: str) -> str:
    """`order` is a verb and a key, as a button gives them."""
    verb, key = order.partition(" ")[::2]
    nights, results, rule = _nights(server), _results(server), partial(places.rule, server)
    excluded = _("They are excluded from this server's nights, leaderboards and posts.")
    orders: dict[str, tuple[QuerySet[Any], Callable[..., None], str]] = {
        "start": (nights, organising.start, _("The night is starting.")),
        "unstart": (nights, organising.take_back_start, _("The night is back in its lobby.")),
        "end": (nights, organising.end, _("The night is ended.")),
        "finish": (nights, partial(organising.end, for_good=True), _("The night is ended.")),
        "reopen": (nights, organising.reopen, _("The night is on again.")),
        "stop": (nights, partial(organising.set_weekly, is_weekly=False), _("It will not repeat.")),
        "repeat": (nights, partial(organising.set_weekly, is_weekly=True), _("It is now weekly.")),
        "allow": (results, partial(rule, stands=True), _("The result stands.")),
        "strike": (results, partial(rule, stands=False), _("The result is disqualified.")),
        "unrule": (results, partial(rule, stands=None), _("That ruling is taken back.")),
        "exclude": (_people(server), partial(places.exclude, server), excluded),
        "include": (
            server.exclusions.all(),
            places.lift,
            _("They are back in, with their points."),
        ),
    }
    if verb not in orders:
        raise Refusal
    rows, action, done = orders[verb]
    subject = _one(rows, key)
    action(subject.id if rows is nights else subject, by)
    if verb in ("end", "finish") and _one(nights, key).comes_back:
        again = _("It comes back next week. With posts on, it is announced again with its title.")
        return joined(done, again)
    return done


def _one(rows: QuerySet[Any], key: str) -> Any:
    try:
        return rows.get(pk=key)
    except (rows.model.DoesNotExist, ValueError, ValidationError):
        raise NotFound(_("This server has no such thing, or no longer has.")) from None


def _nights(server: Server) -> QuerySet[Night]:
    return Night.objects.filter(channel__server=server).select_related("maker", "channel__server")


def _members(server: Server) -> QuerySet[Any]:
    return Membership.objects.recent().filter(channel__server=server)


def _people(server: Server) -> QuerySet[Player]:
    """Its members, past ones too, and the visitors at its nights."""
    at_nights = Member.objects.filter(player=OuterRef("pk"), night__channel__server=server)
    in_server = Membership.objects.filter(player=OuterRef("pk"), channel__server=server)
    return Player.objects.filter(Exists(in_server) | Exists(at_nights), is_active=True, hidden=None)


def _results(server: Server) -> QuerySet[Finish]:
    """Those of its nights, and its members' dailies and counted games."""
    is_entered = Exists(server.awards.filter(finish=OuterRef("pk")))
    results = Finish.objects.filter(is_entered | Q(member__night__channel__server=server))
    return results.filter(struck_because="").exclude(withheld("player"))


def _is_ruled(server: Server) -> Exists:
    return Exists(Ruling.objects.filter(finish=OuterRef("pk"), server=server))


def _reports(server: Server) -> QuerySet[Report]:
    """But for a night's, they are heard only from this server's members."""
    is_ours = Exists(_members(server).filter(player=OuterRef("reporter")))
    reports = Report.objects.filter(is_ours | Q(finish__member__isnull=False))
    return reports.exclude(withheld("reporter")).exclude(reporter__exclusions__server=server)


def _described(server: Server, results: QuerySet[Finish]) -> QuerySet[Finish]:
    reports = _reports(server).select_related("reporter").order_by("pk")[:MOST_LISTED]
    return (
        results.select_related("player", "duel", "member", "heat__nightheat__night")
        .prefetch_related(
            Prefetch("reports", reports, to_attr="heard"),
            Prefetch("rulings", server.rulings.all(), to_attr="ruled"),
        )
        .order_by("-pk")
    )


def _overview(server: Server, request: HttpRequest) -> dict[str, Any]:
    now, search = timezone.now(), one_line(request.GET.get("name", ""))
    nights = _nights(server).filter(Q(ended_at=None) | Q(planned_at__gt=now - timedelta(days=1)))
    nights = nights.annotate(joined=Count("members", filter=Q(members__left=False)))
    is_recent = Q(heat__ends_at__gt=now - LOOKS_BACK) | Q(duel__ended_at__gt=now - LOOKS_BACK)
    held = Finish.objects.filter(is_recent, held_for__gt="", allowed=False)
    reported = _reports(server).filter(made_at__gt=now - LOOKS_BACK)
    keys = {*held.values_list("pk", flat=True), *reported.values_list("finish", flat=True)}
    doubted = _results(server).filter(~_is_ruled(server), pk__in=keys)
    doubted = doubted.exclude(player__exclusions__server=server)
    people = _people(server).filter(name__icontains=search).order_by("name")
    if not search:
        latest = _members(server).values("player").annotate(at=Max("seen_at")).order_by("-at")
        people = people.filter(pk__in=[row["player"] for row in latest[:MOST_LISTED]])
    acts = server.acts.select_related(
        "by__hidden", "player__hidden", "night", "finish__heat"
    ).order_by("-pk")
    ruled_out = _results(server).filter(rulings__server=server, player=None)
    return {
        "server": server,
        "nameless": _described(server, ruled_out)[:MOST_LISTED],
        "doubted": _described(server, doubted)[:MOST_LISTED],
        "nights": [
            (night, night.latest_heat(), running.may_take_back_start(night), may_reopen)
            for night in nights.order_by("starts_at")
            if (may_reopen := running.may_reopen(night)) or not night.ended_at
        ],
        "search": search,
        "people": people.exclude(exclusions__server=server)[:MOST_LISTED],
        "exclusions": server.exclusions.exclude(withheld("player")).select_related("player"),
        "page": Paginator(acts, PAGE_SIZE).get_page(request.GET.get("page")),
    }


def _about(server: Server, person: Player) -> dict[str, Any]:
    """Counted games may be thousands, so only those that are placed, held or ruled on are listed.
    The best of them are, however old."""
    standings = Standing.objects.filter(player=person, board__scope=f"server/{server.pk}")
    is_placed = Q(duel__in=standings.values("result__duel"))
    matters = Q(heat__isnull=False) | is_placed | Q(held_for__gt="") | _is_ruled(server)
    keys = _results(server).filter(matters, player=person).values_list("pk", flat=True)
    latest = keys.order_by("-pk")[: 3 * MOST_LISTED]
    best = keys.filter(heat=None).order_by("-merit")[:MOST_LISTED]
    return {
        "server": server,
        "person": person,
        "exclusion": server.exclusions.filter(player=person).first(),
        "results": _described(server, Finish.objects.filter(pk__in=[*latest, *best])),
    }
